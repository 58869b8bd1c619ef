// How a product runs on a matrix that is stored in another order, or in slabs of columns. The
// kinds' kernels for one vector know of neither.
//
//   reordered   x′ ← P·x,  y′ ← (P·A·Pᵀ)·x′,  y ← epilogue(Pᵀ·y′)
//   slabs       y ← epilogue(A₀·x),  then y ← y ± α·Aₛ·x for each further slab, in order
//   and with d  t ← b − A₀·x − A₁·x − …,  and the last slab's epilogue takes t for its b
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

/// `running` is scratch for t, which spares every slab but the last a read of d.
template <class T>
FusedProduct<T> slab_part_of(FusedProduct<T> product, std::size_t slab, std::size_t slabs,
                             T* running) {
  if (slab + 1 < slabs) product.reduction = Reduction::none;
  if (slabs == 1 || product.atomic) return product;
  Epilogue<T>& epilogue = product.epilogue;
  if (epilogue.d != nullptr) {
    if (slab + 1 == slabs) {
      epilogue.b = running;
    } else {
      product.y = running;
      epilogue = {.beta = {slab == 0 ? T{0} : T{1}},
                  .subtracts = true,
                  .b = slab == 0 ? epilogue.b : nullptr};
    }
    return product;
  }
  if (slab == 0) return product;
  epilogue = epilogue.matrix_only();
  if (epilogue.subtracts && epilogue.alpha.is(T{1})) {
    epilogue.b = product.y;  // times β = 1 + 0i, a complex infinity would become NaN
  } else {
    epilogue.beta = {T{1}};
  }
  return product;
}

}  // namespace bitspmv::detail
