// How a product runs on a matrix that is stored in another order, or in slabs of columns. The
// kinds' kernels know of neither.
//
//   reordered   x′ ← P·x,  y′ ← (P·A·Pᵀ)·x′,  y ← epilogue(Pᵀ·y′)
//   slabs       y ← epilogue(A₀·x),  then y ← y ± α·d∘(Aₛ·x) for each further slab, in order
#pragma once

#include <cstdint>

#include "kernels/product.hpp"

namespace bitspmv::detail {

/// Both are null if the matrix is stored in the caller's order.
struct Reordering {
  const std::int32_t* originals = nullptr;  ///< the caller's number for each stored row and column
  const std::int32_t* places = nullptr;     ///< the inverse

  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t original(std::int32_t stored) const {
    return originals != nullptr ? originals[stored] : stored;
  }
};

/// The last step writes this many rows of y at a time, and leaves one term for them.
inline constexpr int restored_rows = 4 * warp_lanes;

/// y′ ← (P·A·Pᵀ)·x′, where `vectors` holds x′ and then y′.
template <class T>
FusedProduct<T> reordered_part_of(FusedProduct<T> product, T* vectors) {
  product.x = vectors;
  product.y = vectors + product.cols;
  product.epilogue = {};
  product.reduction = Reduction::none;
  return product;
}

template <class T>
FusedProduct<T> slab_part_of(FusedProduct<T> product, std::size_t slab, std::size_t slabs) {
  if (slab + 1 < slabs) product.reduction = Reduction::none;
  if (slab == 0 || product.atomic) return product;
  Epilogue<T>& epilogue = product.epilogue;
  epilogue = epilogue.matrix_only();
  if (epilogue.subtracts && epilogue.d == nullptr && epilogue.alpha.is(T{1})) {
    epilogue.b = product.y;  // times β = 1 + 0i, a complex infinity would become NaN
  } else {
    epilogue.beta = {T{1}};
  }
  return product;
}

}  // namespace bitspmv::detail
