// A warp multiplies one segment block. cached_segment.cuh has the variant with a column cache.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/segment_steps.cuh"

namespace bitspmv::detail::gpu {

/// The kernel for `large` layouts, those that stream or have windows, needs more registers.
template <class T, bool fused, bool large>
struct SegmentTuning {
  static constexpr bool has_windows = large;
  static constexpr int cta_threads = 128;
  /// An occupancy that leaves enough registers for all of a block's loads to be in flight.
  static constexpr int resident_warps =
      sizeof(T) == 16 ? 20 : ((fused || large) && sizeof(T) == 8 ? (is_blackwell ? 32 : 36) : 40);
  static constexpr int warp_shared_bytes = TransposeBuffer<T>::size * sizeof(T);
  /// Cached reads keep a mid-sized matrix in L2 between products.
  static constexpr Reads reads = large ? Reads::streaming : Reads::cached;
};

template <class T>
__device__ __forceinline__ LaneEntries<T> gather(const LaneEntries<std::int32_t>& columns,
                                                 const T* x) {
  LaneEntries<T> gathered;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) gathered.at[i] = x[columns.at[i]];
  return gathered;
}

template <class T, class AnyProduct>
__device__ __forceinline__ void finish_shared_rows(const SegmentLayout& layout,
                                                   const SegmentBlock& block, SegmentSlots slots,
                                                   const T* sums, int occupied_rows,
                                                   const AnyProduct& product) {
  if (layout.deferred_slots > 0) {
    leave_shared_rows(slots, sums, occupied_rows, product.partials);
    return;
  }
  if (slots.first_row != no_slot) {
    finish_rows<1>(product, layout.joins, slots.first_row, block.first_row, sums[0]);
  }
  if (slots.last_row != no_slot) {
    finish_rows<1>(product, layout.joins, slots.last_row, block.first_row + block.rows() - 1,
                   sums[occupied_rows - 1]);
  }
}

template <class T, class Codec, class AnyProduct, class Tuning>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    segment_kernel(const SegmentLayout layout, const ValueTable<T> table,
                   const AnyProduct product) {
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const SegmentBlock block = layout.blocks[index];
  const LaneHalves low = load_halves<Tuning::reads>(layout.columns + index);
  const unsigned row_ends = load_row_ends(layout, index);
  look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);

  const bool is_wide = block.has(SegmentBlock::wide);
  const LaneHalves high = load_high<Tuning::reads, Tuning::has_windows>(layout, block, index);
  const auto codes = load_codes<Tuning::reads, Codec>(layout, block, table);
  const T* const base_x = in_register(product.x + (is_wide ? 0 : block.base));
  grid_dependency_sync();
  const auto x = gather(decode_columns<Tuning::has_windows>(block, low, high), base_x);
  const T operand = load_first_operand(product, block);
  const T* const sums = multiply_and_sum<Codec>(codes, x, row_ends, table);
  const int occupied =
      write_owned_rows(block, index, layout.occupied_rows + index, sums, operand, product);
  if (block.has(SegmentBlock::shared_first_row) || block.has(SegmentBlock::shared_last_row)) {
    finish_shared_rows(layout, block, layout.slots[index], sums, occupied, product);
  }
}

}  // namespace bitspmv::detail::gpu
