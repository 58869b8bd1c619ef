// y ← β·y: the whole product when α = 0, and the first step of an atomic one.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace bitspmv::detail::gpu {

inline constexpr int scale_cta_threads = 512;

template <class T>
__global__ void __launch_bounds__(scale_cta_threads) scale_kernel(T* y, std::int32_t rows, T beta) {
  const std::int64_t row = std::int64_t{blockIdx.x} * scale_cta_threads + threadIdx.x;
  if (row < rows) y[row] = beta == T{0} ? T{0} : beta * y[row];
}

}  // namespace bitspmv::detail::gpu
