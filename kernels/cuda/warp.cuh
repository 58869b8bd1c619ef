// Warp primitives. Every lane of the warp must call them.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>

#include "kernels/common.hpp"
#include "kernels/complex.hpp"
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

/// A block's header starts a chain of dependent loads, so each warp prefetches into L2 the header
/// of a later block. The distance is about twice the number of warps resident on a GPU.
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

/// By value, since nvcc would read what a reference points to byte by byte.
template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

// CUDA's shuffles, for complex numbers too.
template <class T>
__device__ __forceinline__ T shuffle(T value, int source_lane) {
  if constexpr (is_complex_number<T>) {
    return {shuffle(value.re, source_lane), shuffle(value.im, source_lane)};
  } else {
    return __shfl_sync(all_lanes, value, source_lane);
  }
}

template <class T>
__device__ __forceinline__ T shuffle_up(T value, int distance) {
  if constexpr (is_complex_number<T>) {
    return {shuffle_up(value.re, distance), shuffle_up(value.im, distance)};
  } else {
    return __shfl_up_sync(all_lanes, value, distance);
  }
}

template <class T>
__device__ __forceinline__ T shuffle_xor(T value, int flipped_bits) {
  if constexpr (is_complex_number<T>) {
    return {shuffle_xor(value.re, flipped_bits), shuffle_xor(value.im, flipped_bits)};
  } else {
    return __shfl_xor_sync(all_lanes, value, flipped_bits);
  }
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

/// Σ `value` over the lanes k with k ≡ lane (mod `low`) and ⌊k / high⌋ = ⌊lane / high⌋.
template <int low, int high, class T>
__device__ __forceinline__ T butterfly_sum(T value) {
#pragma unroll
  for (int distance = low; distance < high; distance *= 2) {
    value += shuffle_xor(value, distance);
  }
  return value;
}

/// Lanes l and l ^ distance form a pair. The lower gets the sum of their `first`s, and the higher
/// the sum of their `second`s.
template <int distance, class T>
__device__ __forceinline__ T sum_pairs(T first, T second) {
  const bool keeps_second = (lane_id() & distance) != 0;
  T sum = keeps_second ? second : first;
  sum += shuffle_xor(keeps_second ? first : second, distance);
  return sum;
}

}  // namespace bitspmv::detail::gpu
