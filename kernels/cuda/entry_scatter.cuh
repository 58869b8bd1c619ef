// y += α·blockᵀ·x for any kind, a thread for each block. It is slow, and serves the kinds that the
// planner never gives an atomic matrix.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/codecs.hpp"
#include "kernels/cuda/write.cuh"

namespace bitspmv::detail::gpu {

inline constexpr int entry_scatter_cta_threads = 64;

template <class Layout, class T, class Codec>
__global__ void __launch_bounds__(entry_scatter_cta_threads, 1)
    entry_scatter_kernel(const Layout layout, const ValueTable<T> table,
                         const FusedProduct<T> product) {
  const std::int64_t index = std::int64_t{blockIdx.x} * entry_scatter_cta_threads + threadIdx.x;
  const T alpha = product.epilogue.signed_alpha();
  if (index >= layout.block_count || alpha == T{0}) return;
  layout.for_each_entry(index, [&](std::int32_t row, std::int32_t column, std::int64_t position) {
    add_atomically(product.y + column,
                   alpha * (value_at<Codec>(layout.codes, table, position) * product.x[row]));
  });
}

}  // namespace bitspmv::detail::gpu
