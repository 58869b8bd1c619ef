// With several vectors, a pack holds one row of 8 of them, or of 4. X must be stored by rows. A
// block is multiplied in rounds of that many vectors, of which only the first reads it from memory.
#pragma once

#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

template <class Pack, class T = typename Pack::Element>
class Round {
 public:
  static constexpr int lanes = sizeof(Pack) / sizeof(T);
  static_assert(lanes == pack_lanes || lanes == half_lanes);
  /// A narrower pack gets only slices that fit one round.
  static constexpr bool may_repeat = lanes == pack_lanes;

  Round(const ManyProduct<T>& product, int first_vector)
      : product_(product),
        x_(product.x.data + first_vector),
        x_step_(product.x.row_step),
        order_(product.order),
        first_vector_(first_vector),
        count_(std::min(lanes, product.vectors - first_vector)) {}

  [[nodiscard]] std::int32_t columns() const { return product_.cols; }

  /// The row of X that starts `offset` elements into it.
  [[nodiscard]] Pack x_at(std::int64_t offset) const {
    return Pack::load_first(x_ + offset, count_);
  }
  [[nodiscard]] std::int64_t offset_for(std::int32_t column) const {
    return order_.original(column) * x_step_;
  }
  /// The row of X for a stored column.
  [[nodiscard]] Pack x_for(std::int32_t column) const { return x_at(offset_for(column)); }

  /// If not, the rows of X for consecutive columns are `x_step` apart.
  [[nodiscard]] bool is_reordered() const { return order_.originals != nullptr; }
  [[nodiscard]] std::int64_t x_step() const { return x_step_; }
  /// Prefetches this round's part of the row of X that lies a strip's height further on.
  void prefetch_below(std::int64_t offset) const { prefetch_at(x_, offset + band_rows * x_step_); }
  /// Prefetches the next round's part of that row itself.
  void prefetch_next_round(std::int64_t offset) const {
    if constexpr (may_repeat) prefetch_at(x_, offset + 2 * lanes - 1);
  }
  [[nodiscard]] bool has_next_round() const {
    return may_repeat && first_vector_ + lanes < product_.vectors;
  }

  /// Writes the `rows` rows from `first_row`, whose sums are `sums_of(0)`, `sums_of(1)` and so on.
  template <class SumsOf>
  void write(std::int32_t first_row, int rows, const SumsOf& sums_of) const {
    const Vectors<T> y = product_.y;
    const T beta = product_.beta.value;
    const Pack alpha = Pack::broadcast(product_.alpha.value);
    const bool reads_y = !(beta == T{0});
    const bool is_atomic = product_.atomic;
    for (int row = 0; row < rows; ++row) {
      T* const y_row = y.at(order_.original(first_row + row), first_vector_);
      Pack results = alpha * sums_of(row);
      if (y.vector_step == 1 && !is_atomic) {
        prefetch_at(y_row, band_rows * y.row_step);
        if (reads_y)
          results = results.add_product(Pack::broadcast(beta), Pack::load_first(y_row, count_));
        results.store_first(y_row, count_);
        continue;
      }
      T each[lanes];
      results.store(each);
      if (count_ == lanes && !is_atomic && !reads_y) {
#pragma GCC unroll 8
        for (int i = 0; i < lanes; ++i) y_row[i * y.vector_step] = each[i];
        continue;
      }
      for (int i = 0; i < count_; ++i) {
        T& element = y_row[i * y.vector_step];
        if (is_atomic) {
          add_atomically(element, each[i]);
        } else {
          element = reads_y ? each[i] + beta * element : each[i];
        }
      }
    }
  }

  /// Leaves one row's partial sums in a slot.
  void leave(std::int32_t slot, int slot_width, int row, const Pack& sums) const {
    sums.store_first(
        product_.partials + product_.place_in_slot(slot, slot_width, row) + first_vector_, count_);
  }

  /// Finishes `count` rows, from the row `first` of a strip. With a slot, `sums` are partial.
  template <int count>
  void finish(std::int32_t slot, int strip_rows, std::int32_t strip_start, int first,
              const Pack (&sums)[count]) const {
    const int rows = std::min(count, product_.rows - strip_start - first);
    if (rows <= 0) return;
    if (slot == no_slot)
      return write(strip_start + first, rows, [&](int row) -> const Pack& { return sums[row]; });
    for (int row = 0; row < rows; ++row) leave(slot, strip_rows, first + row, sums[row]);
  }

 private:
  static void prefetch_at(const T* base, std::int64_t offset) {
    prefetch_ahead<1, 0>(base, offset * sizeof(T));
  }

  const ManyProduct<T>& product_;
  const T* x_;
  std::int64_t x_step_;
  Reordering order_;
  int first_vector_;
  int count_;
};

}  // namespace bitspmv::detail::cpu
