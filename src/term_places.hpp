// Where each kind of block leaves the terms of a reduction, as `kernels/reduction.hpp` draws it.
#pragma once

#include <array>
#include <cstdint>

#include "format/blocked_matrix.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail {

class TermPlaces {
 public:
  explicit TermPlaces(const BlockedMatrix& matrix) {
    // Only the step that gives y its final values leaves terms.
    if (matrix.order.places != nullptr) {
      count_ = divide_up<std::int64_t>(matrix.rows, restored_rows);
      return;
    }
    const Layouts& layouts = matrix.slabs.back().layouts;
    Kinds::for_each([&](auto kind) {
      if (layouts[kind].joins != nullptr) count_ += matrix.scratch.slots;
      first_block_[id_of(kind)] = count_;
      count_ += layouts[kind].block_count;
    });
  }

  [[nodiscard]] std::int64_t count() const { return count_; }

  /// `product`, with `terms` at the place of that kind's first block.
  template <class Kind, class AnyProduct>
  [[nodiscard]] AnyProduct for_kind(Kind kind, AnyProduct product) const {
    if constexpr (is_fused<AnyProduct>) {
      if (product.terms != nullptr) product.terms += first_block_[id_of(kind)];
    }
    return product;
  }

 private:
  std::array<std::int64_t, Kinds::size> first_block_{};
  std::int64_t count_ = 0;
};

}  // namespace bitspmv::detail
