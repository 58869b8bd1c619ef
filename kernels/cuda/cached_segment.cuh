// Segments whose gather of x would swamp L2, as in power-law graphs. One CTA on each multiprocessor
// copies the most used elements of x into shared memory, then works through a range of blocks.
// It does not use programmatic dependent launch, which made it slower.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/segment_steps.cuh"

namespace bitspmv::detail::gpu {

/// A block's header, columns and row ends: all that the loads of its values and x depend on.
struct SegmentIndex {
  SegmentBlock block;
  LaneHalves low;
  LaneHalves high;
  unsigned row_ends;
};

__device__ __forceinline__ SegmentIndex load_index(const SegmentLayout& layout, unsigned index) {
  return {layout.blocks[index], load_halves<Reads::streaming>(layout.columns + index),
          load_halves<Reads::streaming>(layout.high_columns + index), load_row_ends(layout, index)};
}

template <int cta_threads, class T>
__device__ __forceinline__ void fill_cache(const ColumnCache& cache, const T* x, T* cached_x) {
  const std::int32_t* const columns = cache.columns + std::int64_t{blockIdx.x} * cache.size;
#pragma unroll 8
  for (int i = static_cast<int>(threadIdx.x); i < cache.size; i += cta_threads) {
    cached_x[i] = x[load<Reads::streaming>(columns + i)];
  }
  __syncthreads();
}

/// Reads shared memory first, then global memory. Both write the same registers, so in the other
/// order each shared-memory load would stall until the global one had arrived.
template <class T>
__device__ __forceinline__ LaneEntries<T> gather(const LaneEntries<std::int32_t>& columns,
                                                 const T* cached_x, const T* x) {
  LaneEntries<T> gathered;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    gathered.at[i] = cached_x[columns.at[i] < 0 ? ~columns.at[i] : 0];
  }
  __syncwarp();
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    if (columns.at[i] >= 0) gathered.at[i] = x[columns.at[i]];
  }
  __syncwarp();
  return gathered;
}

template <class T, class Codec, class AnyProduct, class Tuning = CachedSegmentTuning<T>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    cached_segment_kernel(const SegmentLayout layout, const ValueTable<T> table,
                          const AnyProduct product) {
  constexpr unsigned warps = Tuning::resident_warps;
  T* const cached_x = reinterpret_cast<T*>(shared_memory() + Tuning::buffer_bytes);
  const T* const x = in_register(product.x);
  fill_cache<Tuning::cta_threads>(layout.cache, x, cached_x);

  const unsigned first = blockIdx.x * layout.cache.range_blocks;
  const unsigned end =
      min(first + layout.cache.range_blocks, static_cast<unsigned>(layout.block_count));
  unsigned index = first + warp_in_cta();
  if (index >= end) return;
  SegmentIndex next = load_index(layout, index);
#pragma unroll 1
  for (; index < end; index += warps) {
    const SegmentIndex current = next;
    const auto codes = load_codes<Reads::streaming, Codec>(layout, current.block, table);
    const SegmentSlots slots =
        layout.slots != nullptr ? layout.slots[index] : SegmentSlots{no_slot, no_slot};
    next = load_index(layout, min(index + warps, end - 1));
    const auto gathered = gather(join_halves(current.low, current.high), cached_x, x);
    const T operand = load_first_operand(product, current.block);
    const T* const sums = multiply_and_sum<Codec>(codes, gathered, current.row_ends, table);
    const int occupied = write_owned_rows(current.block, index, layout.occupied_rows + index, sums,
                                          operand, product);
    leave_shared_rows(slots, sums, occupied, product.partials);
    __syncwarp();
  }
}

}  // namespace bitspmv::detail::gpu
