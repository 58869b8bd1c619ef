// Lanes of a warp that share a building task. src/executor/executor.hpp describes the members.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/common.hpp"

namespace bitspmv::detail::gpu {

/// `PerLane<T>` on a GPU: each thread holds only its own element, so the index is ignored.
template <class T>
struct OwnValue {
  T value;

  __device__ T& operator[](int /*lane*/) { return value; }
  __device__ const T& operator[](int /*lane*/) const { return value; }
};

template <int width>
class WarpTeam {
 public:
  template <class T>
  using PerLane = OwnValue<T>;

  template <class Step>
  __device__ void each(const Step& step) const {
    step(lane());
  }
  template <class Step>
  __device__ void share(int count, const Step& step) const {
    for (int k = lane(); k < count; k += width) step(k);
  }
  template <class Step>
  __device__ void once(const Step& step) const {
    if (lane() == 0) step();
  }

  template <class ValueOf>
  __device__ std::int32_t min(const ValueOf& value_of) const {
    std::int32_t lowest = value_of(lane());
#if __CUDA_ARCH__ != 750
    if constexpr (width == warp_lanes) {
      return __reduce_min_sync(lanes(), lowest);
    } else
#endif
    {
#pragma unroll
      for (int distance = 1; distance < width; distance *= 2) {
        const std::int32_t other = __shfl_xor_sync(lanes(), lowest, distance);
        if (other < lowest) lowest = other;
      }
      return lowest;
    }
  }
  template <class ValueOf>
  __device__ std::uint64_t bit_or(const ValueOf& value_of) const {
    std::uint64_t bits = value_of(lane());
#pragma unroll
    for (int distance = 1; distance < width; distance *= 2) {
      bits |= __shfl_xor_sync(lanes(), bits, distance);
    }
    return bits;
  }
  template <class ValueOf>
  __device__ std::uint32_t ballot(const ValueOf& value_of) const {
    static_assert(width == warp_lanes);
    return __ballot_sync(lanes(), value_of(lane()));
  }

  /// `bitmap` is aligned to a word.
  __device__ void set_bit(std::uint8_t* bitmap, int bit) const {
    atomicOr(reinterpret_cast<unsigned*>(bitmap) + bit / 32, 1U << bit % 32);
  }

 private:
  static __device__ int lane() { return static_cast<int>(threadIdx.x % width); }
  static __device__ unsigned lanes() {
    return ~0U >> (warp_lanes - width) << (threadIdx.x % warp_lanes / width * width);
  }
};

}  // namespace bitspmv::detail::gpu
