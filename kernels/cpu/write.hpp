// Writes a block's rows a pack at a time, for products that are not atomic.
#pragma once

#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

template <class Pack, class T = typename Pack::Element>
class RowWriter {
 public:
  explicit RowWriter(const Operands<T>& product)
      : y_(product.y),
        alpha_(product.epilogue.signed_alpha()),
        beta_(product.epilogue.beta.get()),
        reads_y_(!(beta_ == T{0})),
        is_plain_(!product.atomic && product.is_plain()) {}

  /// Otherwise the rows must go through `write_fused`.
  [[nodiscard]] bool is_plain() const { return is_plain_; }

  [[nodiscard]] const T* y() const { return y_; }
  [[nodiscard]] Pack result(std::int64_t row, const Pack& sums) const {
    const Pack scaled = Pack::broadcast(alpha_) * sums;
    return reads_y_ ? scaled.add_product(Pack::broadcast(beta_), Pack::load(y_ + row)) : scaled;
  }
  void store(std::int64_t row, const Pack& results) const { results.store(y_ + row); }

  void write_one(std::int64_t row, T sum) const {
    y_[row] = reads_y_ ? alpha_ * sum + beta_ * y_[row] : alpha_ * sum;
  }

 private:
  T* y_;
  T alpha_;
  T beta_;
  bool reads_y_;
  bool is_plain_;
};

/// `write_rows`, in one pass where there is no reduction. In complex types it never is, since −1
/// times an infinity would give a NaN.
template <class Pack, class T>
[[gnu::noinline]] void write_fused(const Operands<T>& product, std::int64_t first_row, T* sums,
                                   int count, std::int64_t place_of_term) {
  const Epilogue<T> epilogue = product.epilogue;
  for (int i = 0; i < count; i += line_elements<T>) {
    for (const T* vector : {epilogue.b, epilogue.d, static_cast<const T*>(product.y)}) {
      if (vector != nullptr) prefetch_ahead<1, x_prefetch_distance>(vector + first_row + i);
    }
  }
  if (is_complex_number<T> || product.atomic || product.reduction != Reduction::none ||
      !epilogue.subtracts || count < pack_lanes) {
    return write_rows(product, first_row, sums, count, place_of_term);
  }
  const T* const x = product.x;
  T* const y = product.y;
  const T beta = epilogue.beta.value;
  const T gamma = epilogue.gamma.value;
  const auto result = [&](int i) {
    const std::int64_t row = first_row + i;
    Pack v = epilogue.b != nullptr ? Pack::load(epilogue.b + row) : Pack::broadcast(0);
    v = v.add_product(Pack::broadcast(-1), Pack::load(sums + i));
    if (epilogue.d != nullptr) v = v * Pack::load(epilogue.d + row);
    v = v * Pack::broadcast(epilogue.alpha.value);
    if (!(beta == T{0})) v = v.add_product(Pack::broadcast(beta), Pack::load(y + row));
    return gamma == T{0} ? v : v.add_product(Pack::broadcast(gamma), Pack::load(x + row));
  };
  // The last pack may overlap the one before, so compute it before that one overwrites y.
  const int last = count - pack_lanes;
  const Pack last_results = result(last);
  for (int i = 0; i < last; i += pack_lanes) result(i).store(y + first_row + i);
  last_results.store(y + first_row + last);
}

/// Finishes the rows of block `index`, a strip. With a slot, `sums` are partial.
template <class Pack, int packs, class T>
void finish_strip(const RowWriter<Pack>& writer, const Operands<T>& product, std::int64_t index,
                  const Join* joins, std::int32_t slot, std::int32_t first_row,
                  const Pack (&sums)[packs]) {
  constexpr int width = packs * pack_lanes;
  if (slot == no_slot && writer.is_plain() && product.rows - first_row >= width) [[likely]] {
    prefetch_ahead<width * sizeof(T)>(product.y + first_row);
#pragma GCC unroll 4
    for (int i = 0; i < packs; ++i) {
      const std::int64_t row = first_row + i * pack_lanes;
      writer.store(row, writer.result(row, sums[i]));
    }
    return;
  }
  T rows[width];
#pragma GCC unroll 4
  for (int i = 0; i < packs; ++i) sums[i].store(rows + i * pack_lanes);
  if (slot != no_slot) {
    join_rows<width>(product, joins, slot, first_row, rows);
  } else {
    write_fused<Pack>(product, first_row, rows, std::min(width, product.rows - first_row), index);
  }
}

}  // namespace bitspmv::detail::cpu
