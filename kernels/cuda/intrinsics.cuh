// Everything that needs inline PTX or CUDA's own syntax. The tests replace this one header to run
// the kernels on host threads.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace bitspmv::detail::gpu {

__device__ __forceinline__ unsigned char* shared_memory() {
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<unsigned char*>(dynamic_shared_memory);
}

/// Hides where a pointer came from, so that the compiler keeps it in a register. Left alone, it
/// works the address out again at every use.
template <class Element>
__device__ __forceinline__ const Element* pinned(const Element* pointer) {
  const char* address = reinterpret_cast<const char*>(pointer);
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return reinterpret_cast<const Element*>(address);
}

/// For data that a product reads once: it is the first to leave the caches, which keeps x there.
template <class Word>
__device__ __forceinline__ Word load_streaming(const Word* address) {
  return __ldcs(address);
}

/// Loads and stores that other CTAs may race with. They order nothing else.
template <class Word>
__device__ __forceinline__ Word load_relaxed(const Word* address) {
  return *static_cast<const volatile Word*>(address);
}

template <class Word>
__device__ __forceinline__ void store_relaxed(Word* address, Word value) {
  *static_cast<volatile Word*>(address) = value;
}

}  // namespace bitspmv::detail::gpu
