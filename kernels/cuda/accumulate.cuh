// How a block's row sums reach y.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "kernels/common.hpp"
#include "kernels/cuda/intrinsics.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/write.cuh"
#include "kernels/joins.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail::gpu {

// A reader polls a slot until it no longer holds the `vacant` bits. Trusting the arrival counter
// alone would need memory fences, which invalidate L1 and so evict the cached x.
template <class T>
struct Slots {
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  static constexpr Bits vacant = ~Bits{0};
  /// Thousands of times a store's latency. It is reached only if a caller runs two products at once
  /// on one scratch, which then gives a NaN in y instead of a hang.
  static constexpr int max_polls = 1 << 18;

  static __device__ __forceinline__ void fill(T* slot, T value) {
    const auto bits = same_bits<Bits>(value);
    // A sum that is the vacant NaN becomes another NaN.
    store_relaxed(reinterpret_cast<Bits*>(slot), bits == vacant ? vacant - 1 : bits);
  }

  /// Σ values[i·stride] for i·stride < count. Waits for each, then resets it to `vacant`.
  static __device__ __forceinline__ T drain(T* values, int count, int stride) {
    Bits* const words = reinterpret_cast<Bits*>(values);
    Bits bits[join_loads_per_lane];
#pragma unroll
    for (int i = 0; i < join_loads_per_lane; ++i) {
      bits[i] = i * stride < count ? load_relaxed(words + i * stride) : 0;
    }
    T sum = 0;
#pragma unroll
    for (int i = 0; i < join_loads_per_lane; ++i) {
      if (i * stride >= count) break;
        // Every writer has arrived, so its store is under way: this never waits for another CTA.
#pragma unroll 1
      for (int polls = 0; bits[i] == vacant && polls < max_polls; ++polls) {
        bits[i] = load_relaxed(words + i * stride);
      }
      store_relaxed(words + i * stride, vacant);
      sum += same_bits<T>(bits[i]);
    }
    return sum;
  }
};

/// The real and imaginary parts are separate slots, each polled by itself.
template <class R>
struct Slots<Complex<R>> {
  static __device__ __forceinline__ void fill(Complex<R>* slot, Complex<R> value) {
    Slots<R>::fill(&slot->re, value.re);
    Slots<R>::fill(&slot->im, value.im);
  }

  static __device__ __forceinline__ Complex<R> drain(Complex<R>* values, int count, int stride) {
    R* const parts = reinterpret_cast<R*>(values);
    return {Slots<R>::drain(parts, 2 * count, 2 * stride),
            Slots<R>::drain(parts + 1, 2 * count, 2 * stride)};
  }
};

/// Leaves the sum of the join's r-th row in lane r. The whole warp calls it.
template <int width, class T>
__device__ __forceinline__ T add_up_join(const Product<T>& product, const Join& join) {
  T* const mine = product.partials + std::int64_t{join.first_slot} * width + lane_id();
  return butterfly_sum<width, warp_lanes>(
      Slots<T>::drain(mine, join.slots * width - lane_id(), warp_lanes));
}

/// Increments the join's counter; true for the last warp. `atomicInc` then wraps it to zero.
__device__ __forceinline__ bool arrives_last(std::uint32_t* arrivals, const Join& join) {
  const auto last = static_cast<unsigned>(join.slots - 1);
  __syncwarp();
  const unsigned earlier = lane_id() == 0 ? atomicInc(arrivals + join.first_slot, last) : 0;
  return __shfl_sync(all_lanes, earlier, 0) == last;
}

/// What a fused product needs to write a lane's row, beyond its sum.
template <class T>
struct RowExtras {
  T operand;
  std::int64_t place_of_term;
};

/// Loads the operands (see `early_vector`) of the `width` rows from `first_row` ahead of their
/// sums, to hide the latency. Loads nothing if the sums go to a slot.
template <int width, class AnyProduct>
__device__ __forceinline__ auto load_extras(const AnyProduct& product, std::int32_t slot,
                                            std::int32_t first_row, std::int64_t place) {
  const bool will_write =
      slot == no_slot && lane_id() < width && lane_id() < product.rows - first_row;
  const std::uint32_t row = static_cast<std::uint32_t>(first_row) + lane_id();
  return RowExtras<typename AnyProduct::Value>{load_operand(product, row, will_write), place};
}

/// Finishes the `width` rows from `first_row`, whose sums are in the first `width` lanes. With a
/// slot, they are partial sums, and `extras` is not used. The whole warp calls it.
template <int width, class AnyProduct, class T>
__device__ __forceinline__ void finish_rows(const AnyProduct& product, const Join* joins,
                                            std::int32_t slot, std::int32_t first_row, T sum,
                                            RowExtras<T> extras = {}) {
  while (slot != no_slot) {
    const Join join = joins[slot];
    if (lane_id() < width) {
      Slots<T>::fill(product.partials + std::int64_t{slot} * width + lane_id(), sum);
    }
    if (!arrives_last(product.arrivals, join)) return;
    sum = add_up_join<width>(product, join);
    slot = join.parent_slot;
    extras = load_extras<width>(product, slot, first_row, place_of_term(join));
  }
  Term<T> term = 0;
  if (lane_id() < width && lane_id() < product.rows - first_row) {
    term = write_row(product, first_row + lane_id(), sum, extras.operand);
  }
  leave_terms<width>(product, extras.place_of_term, term);
}

}  // namespace bitspmv::detail::gpu
