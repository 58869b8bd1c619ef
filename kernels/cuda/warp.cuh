// Warp primitives. Every lane of the warp must call them.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>

#include "kernels/common.hpp"
#include "kernels/cuda/intrinsics.cuh"

namespace bitspmv::detail::gpu {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

__device__ __forceinline__ int lane_id() { return static_cast<int>(threadIdx.x % warp_lanes); }
__device__ __forceinline__ int warp_in_cta() { return static_cast<int>(threadIdx.x / warp_lanes); }
__device__ __forceinline__ unsigned lanes_below() { return (1U << lane_id()) - 1; }

/// For `__launch_bounds__`: the CTAs that must fit on a multiprocessor, which caps the registers.
template <class Tuning>
inline constexpr int resident_ctas = (Tuning::resident_warps < max_resident_warps
                                          ? Tuning::resident_warps
                                          : max_resident_warps) *
                                     warp_lanes / Tuning::cta_threads;

/// A block's header is the first of a chain of dependent loads, so each warp fetches one into L2
/// for a later warp: about as far ahead as a GPU has warps in flight, twice over.
inline constexpr unsigned lookahead_blocks = 16384;
inline constexpr unsigned lookahead_units = 4 * lookahead_blocks;  ///< tiles or diagonals

/// Fetches `array[index]` into L2 if it exists.
template <class Element>
__device__ __forceinline__ void look_ahead(const Element* array, std::int64_t index,
                                           std::int64_t size) {
  if (lane_id() == 0 && index < size) prefetch_to_l2(array + index);
}

template <int cta_threads>
__device__ __forceinline__ unsigned warp_in_grid() {
  return blockIdx.x * (cta_threads / warp_lanes) + warp_in_cta();
}

/// This warp's `count` elements of the CTA's shared memory.
template <class Element, int count>
__device__ __forceinline__ Element* warp_shared_memory() {
  return reinterpret_cast<Element*>(shared_memory()) + warp_in_cta() * count;
}

template <class To, class From>
__device__ __forceinline__ To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

/// Σ `count` over the lanes below this one.
__device__ __forceinline__ int exclusive_sum(int count) {
  int sum = count;
#pragma unroll
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    const int below = __shfl_up_sync(all_lanes, sum, distance);
    if (lane_id() >= distance) sum += below;
  }
  return sum - count;
}

/// Σ `value` over the lanes that are a multiple of `low` apart within one group of `high`.
template <int low, int high, class T>
__device__ __forceinline__ T butterfly_sum(T value) {
#pragma unroll
  for (int distance = low; distance < high; distance *= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

}  // namespace bitspmv::detail::gpu
