// Writes finished rows. Each step has a plain form and a fused one, and what only the fused form
// needs compiles to nothing in the plain one.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/common.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/product.hpp"

namespace bitspmv::detail::gpu {

template <class T>
__device__ __forceinline__ void add_atomically(T* target, T value) {
  if constexpr (is_complex_number<T>) {
    atomicAdd(&target->re, value.re);
    atomicAdd(&target->im, value.im);
  } else {
    atomicAdd(target, value);
  }
}

/// For a scatter, where x is indexed by A's rows: x[first_row + row], or 0 past the last row.
template <class T>
__device__ __forceinline__ T x_of_stored_row(const Product<T>& product, std::int32_t first_row,
                                             int row) {
  return row < product.cols - first_row ? product.x[first_row + row] : T{0};
}

/// The one vector whose elements a fused kernel loads early, while it still sums their rows: b if
/// there is one, and otherwise x for a dot product. There are no registers for a second,
/// so d and y are only prefetched, if there is a d.
template <class T>
__device__ __forceinline__ const T* early_vector(const FusedProduct<T>& product) {
  if (product.epilogue.b != nullptr) return product.epilogue.b;
  return product.reduction == Reduction::dot ? product.x : nullptr;
}

/// The row's "operand" for `write_row`: its element of `early_vector`. Only the lane that writes
/// the row may load it, since b may be y.
template <class AnyProduct, class T = typename AnyProduct::Value>
__device__ __forceinline__ T load_operand(const AnyProduct& product, std::uint32_t row,
                                          bool will_write) {
  T operand = 0;
  if constexpr (is_fused<AnyProduct>) {
    if (will_write && early_vector(product) != nullptr) operand = early_vector(product)[row];
    if (will_write && product.epilogue.d != nullptr) {
      prefetch_to_l2(product.epilogue.d + row);
      if (!product.epilogue.beta.is(T{0})) prefetch_to_l2(product.y + row);
    }
  }
  return operand;
}

/// Stands for a vector whose element at the row in hand is already in a register.
template <class T>
struct Loaded {
  T element;

  BITSPMV_HOST_DEVICE T operator[](std::uint32_t /*row*/) const { return element; }
};

/// y[row] ← α·sum + β·y[row]
template <class T>
__device__ __forceinline__ Term<T> write_row(const PlainProduct<T>& product, std::uint32_t row,
                                             T sum, T /*operand*/) {
  T* const y = product.y + row;
  if (product.atomic) {
    add_atomically(y, product.alpha * sum);
  } else if (product.beta == T{0}) {
    *y = product.alpha * sum;
  } else {
    *y = product.alpha * sum + product.beta * *y;
  }
  return 0;
}

/// y[row] ← the epilogue of its sum. Returns the row's term of the reduction.
template <class T>
__device__ __forceinline__ Term<T> write_row(const FusedProduct<T>& product, std::uint32_t row,
                                             T sum, T operand) {
  // All are loaded first, so that none waits for another.
  const Epilogue<T>& epilogue = product.epilogue;
  const Loaded<T> d{epilogue.d != nullptr ? epilogue.d[row] : T{0}};
  const Loaded<T> x{epilogue.gamma.get() == T{0} ? T{0} : product.x[row]};
  const Loaded<T> y{epilogue.beta.get() == T{0} ? T{0} : product.y[row]};
  epilogue.apply(Loaded<T>{operand}, d, x, y, [&](const auto& step) { sum = step(sum, row); });
  if (product.atomic) {
    add_atomically(product.y + row, sum);
    return 0;
  }
  product.y[row] = sum;
  if (product.reduction == Reduction::norm) return norm_term(sum);
  if (product.reduction == Reduction::dot && product.epilogue.b != nullptr)
    operand = product.x[row];
  return dot_term(operand, sum);
}

/// terms[place] ← `term`, if the product has a reduction.
template <class AnyProduct, class Sum>
__device__ __forceinline__ void leave_term(const AnyProduct& product, std::int64_t place,
                                           Sum term) {
  if constexpr (is_fused<AnyProduct>) {
    if (product.reduction != Reduction::none) product.terms[place] = term;
  }
}

/// terms[place] ← Σ `term` over the first `width` lanes. The whole warp calls it.
template <int width, class AnyProduct, class Sum>
__device__ __forceinline__ void leave_terms(const AnyProduct& product, std::int64_t place,
                                            Sum term) {
  if constexpr (is_fused<AnyProduct>) {
    if (product.reduction == Reduction::none) return;
    term = butterfly_sum<1, width>(term);
    if (lane_id() == 0) product.terms[place] = term;
  }
}

}  // namespace bitspmv::detail::gpu
