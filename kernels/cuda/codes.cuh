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

}  // namespace bitspmv::detail::gpu
