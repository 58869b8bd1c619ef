// Loads the codes of values. Uniform values have none, and then nothing is read.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "kernels/codecs.hpp"
#include "kernels/cuda/intrinsics.cuh"
#include "kernels/cuda/warp.cuh"

namespace bitspmv::detail::gpu {

template <class Codec, class Code = CodeOf<Codec>>
__device__ __forceinline__ const Code* codes_from(const void* codes, std::int64_t position) {
  if constexpr (std::is_empty_v<Code>) {
    return nullptr;
  } else {
    return in_register(static_cast<const Code*>(codes) + position);
  }
}

template <Reads reads, class Code>
__device__ __forceinline__ Code load_bare_code(const Code* codes, int index) {
  if constexpr (std::is_empty_v<Code>) {
    return {};
  } else if constexpr (is_complex_number<Code>) {
    // Unlike the caller's vectors, the codes are aligned to their whole size.
    using Words = std::conditional_t<sizeof(Code) == sizeof(uint4), uint4, uint2>;
    return same_bits<Code>(load<reads>(reinterpret_cast<const Words*>(codes) + index));
  } else {
    return load<reads>(codes + index);
  }
}

template <Reads reads, class Codec, class T>
__device__ __forceinline__ LoadedCode<Codec> load_code([[maybe_unused]] const ValueTable<T>& table,
                                                       const CodeOf<Codec>* codes, int index) {
  if constexpr (has_local_tables<Codec>) {
    return {load<Reads::cached>(table.start_of(codes + index)), load<reads>(codes + index)};
  } else {
    return load_bare_code<reads>(codes, index);
  }
}

/// Goes between a batch of loads and their decoding. Without it nvcc looks the first code up in the
/// table, and waits for that, before it has issued the other loads.
template <class Codec>
__device__ __forceinline__ void issue_loads_first() {
  if constexpr (looks_up<Codec>) __syncwarp();
}

}  // namespace bitspmv::detail::gpu
