// y += α·blockᵀ·x for one segment block. Lane l takes entries l, l + 32, ….
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/segment_steps.cuh"

namespace bitspmv::detail::gpu {

template <class T>
struct SegmentScatterTuning {
  static constexpr int cta_threads = 128;
  static constexpr int resident_warps = sizeof(T) == 16 ? 16 : 32;
  static constexpr int warp_shared_bytes = segment_rows * sizeof(std::uint8_t);
};

/// Word i holds the bits of entries or rows 32i to 32i + 31.
__device__ __forceinline__ LaneEntries<unsigned> load_words(const SegmentBitmap* bitmap) {
  LaneEntries<unsigned> words;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; i += 2) {
    const uint2 pair = load<Reads::cached>(reinterpret_cast<const uint2*>(bitmap) + i / 2);
    words.at[i] = pair.x;
    words.at[i + 1] = pair.y;
  }
  return words;
}

/// For each of the lane's entries, the number of rows that end before it; `no_row` past the last.
__device__ __forceinline__ LaneEntries<int> rank_entries(const LaneEntries<unsigned>& row_ends) {
  LaneEntries<int> ranks;
  int ended = 0;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    ranks.at[i] = ended + __popc(row_ends.at[i] & lanes_below());
    ended += __popc(row_ends.at[i]);
  }
#pragma unroll
  for (int& rank : ranks.at) rank = rank < ended ? rank : no_row;
  return ranks;
}

/// Turns ranks among the occupied rows into rows of the block.
__device__ __forceinline__ void skip_empty_rows(const LaneEntries<unsigned>& occupied,
                                                LaneEntries<int>& ranks) {
  auto* const row_of_rank = warp_shared_memory<std::uint8_t, segment_rows>();
  int earlier = 0;
#pragma unroll
  for (int i = 0; i < segment_rows / warp_lanes; ++i) {
    if ((occupied.at[i] >> lane_id() & 1U) != 0) {
      row_of_rank[earlier + __popc(occupied.at[i] & lanes_below())] =
          static_cast<std::uint8_t>(i * warp_lanes + lane_id());
    }
    earlier += __popc(occupied.at[i]);
  }
  __syncwarp();
#pragma unroll
  for (int& rank : ranks.at) {
    if (rank != no_row) rank = row_of_rank[rank];
  }
}

/// Replaces each column c < 0 by element ~c of the column cache's list for block `index`.
__device__ __forceinline__ void look_up_cached(const ColumnCache& cache, unsigned index,
                                               LaneEntries<std::int32_t>& columns) {
  const std::int32_t* const list =
      cache.columns + std::int64_t{index / cache.range_blocks} * cache.size;
#pragma unroll
  for (std::int32_t& column : columns.at) {
    if (column < 0) column = load<Reads::cached>(list + ~column);
  }
}

template <class T, class Codec, class Tuning = SegmentScatterTuning<T>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    segment_scatter_kernel(const SegmentLayout layout, const ValueTable<T> table,
                           const FusedProduct<T> product) {
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const SegmentBlock block = layout.blocks[index];
  const LaneHalves low = load_halves<Reads::streaming>(layout.columns + index);
  LaneEntries<int> rows = rank_entries(load_words(layout.row_ends + index));
  look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);

  const bool is_wide = block.has(SegmentBlock::wide);
  const LaneHalves high = load_high<Reads::streaming, true>(layout, block, index);
  const auto codes = load_codes<Reads::streaming, Codec>(layout, block, table);
  if (block.has(SegmentBlock::empty_rows)) {
    skip_empty_rows(load_words(layout.occupied_rows + index), rows);
  }
  auto columns = decode_columns<true>(block, low, high);
  if (layout.cache.columns != nullptr) look_up_cached(layout.cache, index, columns);
  const T* const block_x = in_register(product.x + block.first_row);
  grid_dependency_sync();
  const T alpha = product.epilogue.signed_alpha();
  if (alpha == T{0}) return;

  LaneEntries<T> products;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    products.at[i] = block_x[rows.at[i] == no_row ? 0 : rows.at[i]];
  }
  issue_loads_first<Codec>();
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i)
    products.at[i] *= Codec::decode(table, codes.at[i]);
  T* const base_y = product.y + (is_wide ? 0 : block.base);
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    if (rows.at[i] != no_row) add_atomically(base_y + columns.at[i], alpha * products.at[i]);
  }
}

}  // namespace bitspmv::detail::gpu
