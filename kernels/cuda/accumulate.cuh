// How a block's row sums reach y.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "kernels/common.hpp"
#include "kernels/cuda/intrinsics.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/joins.hpp"

namespace bitspmv::detail::gpu {

/// y[row] ← α·sum + β·y[row]
template <class T>
__device__ __forceinline__ void write_row(const Product<T>& product, std::uint32_t row, T sum) {
  T* const y = product.y + row;
  if (product.atomic) {
    atomicAdd(y, product.alpha * sum);
  } else if (product.beta == T{0}) {
    *y = product.alpha * sum;
  } else {
    *y = product.alpha * sum + product.beta * *y;
  }
}

// A slot announces its own value by no longer being vacant. That spares the fences which a counter
// alone would need, and with them the loss of all the x that the multiprocessor has cached.
template <class T>
struct Slots {
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  static constexpr Bits vacant = ~Bits{0};

  static __device__ __forceinline__ void fill(T* slot, T value) {
    const auto bits = same_bits<Bits>(value);
    // A sum that is the vacant NaN becomes another NaN.
    store_relaxed(reinterpret_cast<Bits*>(slot), bits == vacant ? vacant - 1 : bits);
  }

  /// Σ of this lane's share of `count` values, which are left vacant.
  static __device__ __forceinline__ T drain(T* values, int count) {
    Bits* const mine = reinterpret_cast<Bits*>(values) + lane_id();
    Bits bits[join_loads_per_lane];
#pragma unroll
    for (int i = 0; i < join_loads_per_lane; ++i) {
      bits[i] = i * warp_lanes + lane_id() < count ? load_relaxed(mine + i * warp_lanes) : 0;
    }
    T sum = 0;
#pragma unroll
    for (int i = 0; i < join_loads_per_lane; ++i) {
      if (i * warp_lanes + lane_id() >= count) break;
      // Every writer has arrived, so its store is under way: this never waits for another CTA.
      while (bits[i] == vacant) bits[i] = load_relaxed(mine + i * warp_lanes);
      store_relaxed(mine + i * warp_lanes, vacant);
      sum += same_bits<T>(bits[i]);
    }
    return sum;
  }
};

/// Counts this warp in, and says whether it came last. The counter wraps to zero by itself.
__device__ __forceinline__ bool arrives_last(std::uint32_t* arrivals, const Join& join) {
  const auto last = static_cast<unsigned>(join.slots - 1);
  __syncwarp();
  const unsigned earlier = lane_id() == 0 ? atomicInc(arrivals + join.first_slot, last) : 0;
  return __shfl_sync(all_lanes, earlier, 0) == last;
}

/// Finishes the `width` rows from `first_row`, whose sums are in the first `width` lanes. With a
/// slot, they are partial sums. The whole warp calls it.
template <int width, class T>
__device__ __forceinline__ void finish_rows(const Product<T>& product, const Join* joins,
                                            std::int32_t slot, std::int32_t first_row, T sum) {
  while (slot != no_slot) {
    const Join join = joins[slot];
    if (lane_id() < width) {
      Slots<T>::fill(product.partials + std::int64_t{slot} * width + lane_id(), sum);
    }
    if (!arrives_last(product.arrivals, join)) return;
    T* const partials = product.partials + std::int64_t{join.first_slot} * width;
    sum = butterfly_sum<width, warp_lanes>(Slots<T>::drain(partials, join.slots * width));
    slot = join.parent_slot;
  }
  if (lane_id() < width && lane_id() < product.rows - first_row) {
    write_row(product, first_row + lane_id(), sum);
  }
}

}  // namespace bitspmv::detail::gpu
