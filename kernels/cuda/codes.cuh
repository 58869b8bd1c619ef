// Loads the codes of values. Uniform values have none, and then nothing is read.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "kernels/cuda/intrinsics.cuh"

namespace bitspmv::detail::gpu {

template <class Code>
__device__ __forceinline__ const Code* codes_from(const void* codes, std::int64_t position) {
  if constexpr (std::is_empty_v<Code>) {
    return nullptr;
  } else {
    return pinned(static_cast<const Code*>(codes) + position);
  }
}

template <Reads reads, class Code>
__device__ __forceinline__ Code load_code(const Code* codes, int index) {
  if constexpr (std::is_empty_v<Code>) {
    return {};
  } else {
    return load<reads>(codes + index);
  }
}

/// Goes between a batch of loads and their decoding. Without it nvcc looks the first code up in the
/// table, and waits for that, before it has issued the other loads.
template <class Code>
__device__ __forceinline__ void issue_loads_first() {
  if constexpr (std::is_same_v<Code, std::uint8_t>) __syncwarp();
}

}  // namespace bitspmv::detail::gpu
