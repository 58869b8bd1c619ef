// y += α·blockᵀ·x for one tile block. Lanes take the cells that they take in `tile.cuh`.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/tile.cuh"

namespace bitspmv::detail::gpu {

template <class T>
struct TileScatterTuning {
  static constexpr int cta_threads = 128;
  static constexpr int resident_warps = sizeof(T) == 16 ? 20 : 32;
  static constexpr int warp_shared_bytes = max_block_tiles * sizeof(StagedTile);
};

/// Tiles in one round: 4, so that each of their 32 columns has a lane.
inline constexpr int scattered_tiles = warp_lanes / tile_side;

/// Leaves the sum down column c of tile t in lane 8t + c.
template <class Codec, class T>
__device__ __forceinline__ T sum_tile_columns(const StagedTile* staged, const CodeOf<Codec>* codes,
                                              const ValueTable<T>& table, T upper_x, T lower_x) {
  const unsigned cell = 1U << lane_id();
  StagedTile tiles[scattered_tiles];
  LoadedCode<Codec> upper[scattered_tiles];
  LoadedCode<Codec> lower[scattered_tiles];
#pragma unroll
  for (int i = 0; i < scattered_tiles; ++i) {
    tiles[i] = staged[i];
    upper[i] = load_upper_code<Codec>(tiles[i], table, codes);
    lower[i] = load_lower_code<Codec>(tiles[i], table, codes);
  }
  issue_loads_first<Codec>();
  T sums[scattered_tiles] = {};
#pragma unroll
  for (int i = 0; i < scattered_tiles; ++i) {
    const T upper_value = Codec::decode(table, upper[i]);
    const T lower_value = Codec::decode(table, lower[i]);
    if ((tiles[i].upper_cells & cell) != 0) sums[i] = upper_value * upper_x;
    if ((tiles[i].lower_cells & cell) != 0) sums[i] += lower_value * lower_x;
  }
  const T first_pair = sum_pairs<tile_side>(sums[0], sums[1]);
  const T second_pair = sum_pairs<tile_side>(sums[2], sums[3]);
  return sum_pairs<2 * tile_side>(first_pair, second_pair);
}

template <class T, class Codec, class Tuning = TileScatterTuning<T>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    tile_scatter_kernel(const TileLayout layout, const ValueTable<T> table,
                        const FusedProduct<T> product) {
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const TileBlock block = layout.blocks[index];
  look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);
  auto* const staged = warp_shared_memory<StagedTile, max_block_tiles>();
  stage_tiles(layout, block, staged);

  const CodeOf<Codec>* const codes = codes_from<Codec>(layout.codes, block.first_value);
  const int group = lane_id() / tile_side;
  const int column = lane_id() % tile_side;
  grid_dependency_sync();
  const T alpha = product.epilogue.signed_alpha();
  if (alpha == T{0}) return;
  const T upper_x = x_of_stored_row(product, block.first_row, group);
  const T lower_x = x_of_stored_row(product, block.first_row, group + tile_side / 2);
#pragma unroll 1
  for (int done = 0; done < block.tiles; done += scattered_tiles) {
    const T sum = sum_tile_columns<Codec>(staged + done, codes, table, upper_x, lower_x);
    const StagedTile tile = staged[done + group];
    constexpr unsigned first_column_cells = 0x01010101;
    if (((tile.upper_cells | tile.lower_cells) & first_column_cells << column) != 0) {
      add_atomically(product.y + tile.column + column, alpha * sum);
    }
  }
}

}  // namespace bitspmv::detail::gpu
