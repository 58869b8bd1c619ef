// A warp multiplies one tile block. Lane l takes cells l and l + 32 of every tile: one column, in
// rows l / 8 and l / 8 + 4.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/codecs.hpp"
#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/tile_layout.hpp"

namespace bitspmv::detail::gpu {

struct alignas(16) StagedTile {
  std::uint32_t upper_cells;  ///< rows 0 to 3
  std::uint32_t lower_cells;
  std::int32_t middle;  ///< the offset of the first value in the lower rows
  std::int32_t column;
};

template <class T, class Codec, bool fused>
struct TileTuning {
  static constexpr int cta_threads = 128;
  static constexpr bool has_long_loads = sizeof(T) == 8 || has_local_tables<Codec>;
  static constexpr int plain_warps =
      has_long_loads || is_blackwell ? 32 : (looks_up<Codec> ? 40 : 48);
  static constexpr int fused_warps = sizeof(T) == 16 ? 20 : (has_long_loads ? 28 : 36);
  /// The highest occupancy that leaves registers for the loads of `tiles_in_flight` tiles.
  static constexpr int resident_warps = fused ? fused_warps : plain_warps;
  static constexpr int warp_shared_bytes = max_block_tiles * sizeof(StagedTile);
  static constexpr int tiles_in_flight = 4;
};

/// Lane t stages tile t; past the block's end, a tile with no cells.
__device__ __forceinline__ void stage_tiles(const TileLayout& layout, const TileBlock& block,
                                            StagedTile* staged) {
  const bool has_tile = lane_id() < block.tiles;
  const std::int64_t tile = block.first_tile + lane_id();
  const std::uint64_t bitmap = has_tile ? load<Reads::streaming>(layout.bitmaps + tile) : 0;
  const std::int32_t column = has_tile ? load<Reads::streaming>(layout.columns + tile) : 0;
  const auto upper = static_cast<std::uint32_t>(bitmap);
  const auto lower = static_cast<std::uint32_t>(bitmap >> 32);
  const int offset = exclusive_sum(__popc(upper) + __popc(lower));
  staged[lane_id()] = {upper, lower, offset + __popc(upper), column};
  __syncwarp();
}

// An empty cell loads the next stored code, which is cheaper than a predicate; callers ignore it.
template <class Codec, class T>
__device__ __forceinline__ auto load_upper_code(const StagedTile& tile, const ValueTable<T>& table,
                                                const CodeOf<Codec>* codes) {
  return load_code<Reads::streaming, Codec>(
      table, codes, tile.middle - __popc(tile.upper_cells & ~lanes_below()));
}

template <class Codec, class T>
__device__ __forceinline__ auto load_lower_code(const StagedTile& tile, const ValueTable<T>& table,
                                                const CodeOf<Codec>* codes) {
  return load_code<Reads::streaming, Codec>(table, codes,
                                            tile.middle + __popc(tile.lower_cells & lanes_below()));
}

template <class T, class Codec, int count>
__device__ __forceinline__ void add_tiles(const StagedTile* staged, const CodeOf<Codec>* codes,
                                          const ValueTable<T>& table, const T* lane_x, T& upper_sum,
                                          T& lower_sum) {
  const unsigned cell = 1U << lane_id();
  StagedTile tiles[count];
  LoadedCode<Codec> upper[count];
  LoadedCode<Codec> lower[count];
  T x[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const StagedTile tile = tiles[i] = staged[i];
    upper[i] = load_upper_code<Codec>(tile, table, codes);
    lower[i] = load_lower_code<Codec>(tile, table, codes);
    x[i] = lane_x[tile.column];
  }
  issue_loads_first<Codec>();
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const T upper_value = Codec::decode(table, upper[i]);
    const T lower_value = Codec::decode(table, lower[i]);
    if ((tiles[i].upper_cells & cell) != 0) upper_sum += upper_value * x[i];
    if ((tiles[i].lower_cells & cell) != 0) lower_sum += lower_value * x[i];
  }
}

/// Adds across each row's 8 lanes, and leaves the sum of row r in lane r.
template <class T>
__device__ __forceinline__ T sum_tile_rows(T upper_sum, T lower_sum) {
  constexpr int half = tile_side / 2;
  // After one exchange, half of a row's lanes carry the upper row and half the lower one.
  const T sum = butterfly_sum<1, half>(sum_pairs<half>(upper_sum, lower_sum));
  return shuffle(sum, lane_id() % half * tile_side + (lane_id() & half));
}

template <class T, class Codec, class AnyProduct,
          class Tuning = TileTuning<T, Codec, is_fused<AnyProduct>>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    tile_kernel(const TileLayout layout, const ValueTable<T> table, const AnyProduct product) {
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const TileBlock block = layout.blocks[index];
  // Prefetch only for small codes: 8-byte ones already saturate memory, so it would add traffic.
  if constexpr (code_bytes<Codec> < 8) {
    look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);
    look_ahead(layout.bitmaps, block.first_tile + lookahead_units, layout.tile_count);
    look_ahead(layout.columns, block.first_tile + lookahead_units, layout.tile_count);
  }
  auto* const staged = warp_shared_memory<StagedTile, max_block_tiles>();
  stage_tiles(layout, block, staged);

  const CodeOf<Codec>* const codes = codes_from<Codec>(layout.codes, block.first_value);
  const int lane_column = lane_id() % tile_side;
  const T* const lane_x = in_register(product.x + (lane_column < product.cols ? lane_column : 0));
  grid_dependency_sync();
  const auto extras = load_extras<tile_side>(product, block.slot, block.first_row, index);
  T upper_sum = 0;
  T lower_sum = 0;
#pragma unroll 1
  for (int tile = 0; tile < block.tiles; tile += Tuning::tiles_in_flight) {
    add_tiles<T, Codec, Tuning::tiles_in_flight>(staged + tile, codes, table, lane_x, upper_sum,
                                                 lower_sum);
  }
  finish_rows<tile_side>(product, layout.joins, block.slot, block.first_row,
                         sum_tile_rows(upper_sum, lower_sum), extras);
}

}  // namespace bitspmv::detail::gpu
