// Gives y the part of the epilogue that does not depend on A. That is the whole product when α = 0,
// and the first step of an atomic one.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/many.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail::gpu {

inline constexpr int scale_cta_threads = 512;

template <class T>
__global__ void __launch_bounds__(scale_cta_threads) scale_kernel(const FusedProduct<T> product) {
  const std::int64_t row = std::int64_t{blockIdx.x} * scale_cta_threads + threadIdx.x;
  if (row < product.rows)
    product.y[row] = product.epilogue.without_matrix(product.x, product.y, row);
}

/// Y ← β·Y
template <class T>
__global__ void __launch_bounds__(scale_cta_threads)
    scale_many_kernel(const ManyProduct<T> product) {
  const std::int64_t i = std::int64_t{blockIdx.x} * scale_cta_threads + threadIdx.x;
  if (i >= std::int64_t{product.rows} * product.vectors) return;
  T* const y = product.y.vector_step == 1 ? product.y.at(i / product.vectors, i % product.vectors)
                                          : product.y.at(i % product.rows, i / product.rows);
  const T beta = product.beta.get();
  *y = beta == T{0} ? T{0} : beta * *y;
}

}  // namespace bitspmv::detail::gpu
