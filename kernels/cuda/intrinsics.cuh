// Everything that needs inline PTX or CUDA's own syntax. The tests replace this one header to run
// the kernels on host threads.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace bitspmv::detail::gpu {

#if __CUDA_ARCH__ == 750
inline constexpr int max_resident_warps = 32;
#else
inline constexpr int max_resident_warps = 48;
#endif

/// Compiled for Blackwell, some kernels need more registers than their tuning on Hopper leaves.
#if __CUDA_ARCH__ >= 1000
inline constexpr bool is_blackwell = true;
#else
inline constexpr bool is_blackwell = false;
#endif

__device__ __forceinline__ unsigned char* shared_memory() {
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<unsigned char*>(dynamic_shared_memory);
}

/// Hides where a pointer came from, so that the compiler keeps it in a register. Left alone, it
/// works the address out again at every use.
template <class Element>
__device__ __forceinline__ const Element* in_register(const Element* pointer) {
  const char* address = reinterpret_cast<const char*>(pointer);
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return reinterpret_cast<const Element*>(address);
}

/// How a kernel reads the matrix. Which is faster was measured for each kernel.
enum class Reads {
  cached,
  streaming,  ///< evict-first (`__ldcs`), so that x stays in the caches
};

template <Reads reads, class Word>
__device__ __forceinline__ Word load(const Word* address) {
  return reads == Reads::streaming ? __ldcs(address) : __ldg(address);
}

/// Keeps nvcc from moving the loads before it down to their uses, where each would wait in turn.
/// Unlike `__syncwarp()`, it needs no other lane to call it.
__device__ __forceinline__ void keep_loads_above() { __syncwarp(__activemask()); }

__device__ __forceinline__ void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// Programmatic dependent launch, from Hopper on: a kernel may start while the one before it in the
// stream is still running. It may read the matrix meanwhile, but must call `grid_dependency_sync`
// before it touches x, y or the scratch. These are CUDA's cudaTriggerProgrammaticLaunchCompletion
// and cudaGridDependencySynchronize, and do nothing on older GPUs.
__device__ __forceinline__ void trigger_dependent_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ void grid_dependency_sync() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

/// Loads and stores that other CTAs may race with. They order nothing else.
template <class Word>
__device__ __forceinline__ Word load_relaxed(const Word* address) {
  Word word;
  if constexpr (sizeof(Word) == 8) {
    asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  } else {
    asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
  }
  return word;
}

template <class Word>
__device__ __forceinline__ void store_relaxed(Word* address, Word word) {
  if constexpr (sizeof(Word) == 8) {
    asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" : : "l"(address), "l"(word) : "memory");
  } else {
    asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" : : "l"(address), "r"(word) : "memory");
  }
}

}  // namespace bitspmv::detail::gpu
