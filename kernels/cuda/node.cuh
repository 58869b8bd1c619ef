// A warp multiplies one node block, in b passes. In a pass, b neighbouring lanes take one row, and
// each of them one cell of every tile. So a load touches few cache lines, mirrored or not.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/write.cuh"
#include "kernels/node_layout.hpp"

namespace bitspmv::detail::gpu {

struct alignas(8) StagedNodeTile {
  std::int32_t column;
  TilePlace place;
};

template <class T>
struct NodeTuning {
  static constexpr int cta_threads = 128;
  /// Few warps with many loads each are fastest, since what a warp reads twice is then still in L1.
  static constexpr int resident_warps = 20;
  static constexpr int tiles_in_flight = sizeof(T) == 16 ? 6 : 12;
  /// A block of 10 nodes with 27 neighbours each fits.
  static constexpr int staged_tiles = 9 * warp_lanes;
  static constexpr int warp_shared_bytes = staged_tiles * sizeof(StagedNodeTile);
};

/// Stages those of the block's `count` tiles that start at `done`.
template <int room>
__device__ __forceinline__ void stage_node_tiles(const NodeLayout& layout, std::int64_t first_tile,
                                                 int done, int count, StagedNodeTile* staged) {
  StagedNodeTile mine[room / warp_lanes] = {};
  const std::int32_t* const columns = in_register(layout.columns + first_tile + done + lane_id());
#pragma unroll
  for (int i = 0; i < room / warp_lanes; ++i) {
    const int tile = done + i * warp_lanes + lane_id();
    if (tile < count) {
      mine[i] = {load<Reads::streaming>(columns + i * warp_lanes),
                 layout.place_of(first_tile + tile, first_tile)};
    }
  }
  __syncwarp();
#pragma unroll
  for (int i = 0; i < room / warp_lanes; ++i) staged[i * warp_lanes + lane_id()] = mine[i];
  __syncwarp();
}

/// What one lane does in one pass.
struct LaneCells {
  int cell;
  int mirrored_cell;
  int begin;  ///< among the staged tiles
  int end;
  std::int32_t last_column;  ///< the last at which a tile has this lane's column within x

  __device__ __forceinline__ int position_in(const StagedNodeTile& tile) const {
    return tile.place.position() + (tile.place.is_mirrored() ? mirrored_cell : cell);
  }
};

/// Σ value·x over the lane's cell of its tiles, gaps included.
template <class Codec, int count, class T>
__device__ __forceinline__ T sum_all_cells(const LaneCells& lane, const StagedNodeTile* staged,
                                           const CodeOf<Codec>* codes, const ValueTable<T>& table,
                                           const T* lane_x) {
  T sum = 0;
#pragma unroll 1
  for (int first = lane.begin; __any_sync(all_lanes, first < lane.end); first += count) {
    CodeOf<Codec> loaded[count] = {};
    T x[count] = {};
#pragma unroll
    for (int i = 0; i < count; ++i) {
      if (first + i < lane.end) {
        const StagedNodeTile tile = staged[first + i];
        loaded[i] = load_bare_code<Reads::cached>(codes, lane.position_in(tile));
        x[i] = lane_x[tile.column < lane.last_column ? tile.column : lane.last_column];
      }
    }
#pragma unroll
    for (int i = 0; i < count; ++i) sum += Codec::decode(table, loaded[i]) * x[i];
  }
  return sum;
}

/// The same without the gaps. `bitmaps` is null if there are none.
template <class Codec, int count, class T>
__device__ __forceinline__ T sum_cells(const LaneCells& lane, const StagedNodeTile* staged,
                                       const std::uint64_t* bitmaps, const CodeOf<Codec>* codes,
                                       const ValueTable<T>& table, const T* lane_x) {
  if constexpr (has_large_codes<Codec>) {
    const T sum = sum_all_cells<Codec, count>(lane, staged, codes, table, lane_x);
    if (bitmaps == nullptr || !is_nan(sum)) return sum;
  }
  T sum = 0;
#pragma unroll 1
  for (int i = lane.begin; i < lane.end; ++i) {
    if (bitmaps != nullptr && (bitmaps[i] >> lane.cell & 1U) == 0) continue;
    sum += value_at<Codec>(codes, table, lane.position_in(staged[i])) * lane_x[staged[i].column];
  }
  return sum;
}

/// n / size for 0 ≤ n < 64, without a division.
__device__ __forceinline__ int over_size(int n, const NodeLayout& layout) {
  return n * layout.size_reciprocal >> NodeLayout::reciprocal_bits;
}

template <class T, class Codec, class AnyProduct, class Tuning = NodeTuning<T>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    node_kernel(const NodeLayout layout, const ValueTable<T> table, const AnyProduct product) {
  constexpr int room = Tuning::staged_tiles;
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const int size = layout.node_size;
  const int nodes = layout.block_nodes;  // and as many rows make a pass
  const NodeBlock block = layout.blocks[index];
  const std::int64_t* const starts = layout.first_tiles + std::int64_t{index} * nodes;
  const std::int64_t first_tile = starts[0];
  // Lane n knows where node n starts. Lanes past the last node know its end.
  const auto start = static_cast<int>(starts[lane_id() < nodes ? lane_id() : nodes] - first_tile);
  const int tiles = shuffle(start, nodes);

  auto* const staged = warp_shared_memory<StagedNodeTile, room>();
  stage_node_tiles<room>(layout, first_tile, 0, tiles, staged);
  const int row_in_pass = over_size(lane_id(), layout);
  const int column = lane_id() - row_in_pass * size;
  const CodeOf<Codec>* const codes = codes_from<Codec>(layout.codes, block.first_value);
  const T* const lane_x = in_register(product.x + column);
  grid_dependency_sync();
  T row_sum = 0;
#pragma unroll 1
  for (int done = 0; done < tiles; done += room) {
    if (done > 0) stage_node_tiles<room>(layout, first_tile, done, tiles, staged);
    const std::uint64_t* const bitmaps =
        block.first_bitmap == no_bitmaps ? nullptr : layout.bitmaps + block.first_bitmap + done;
#pragma unroll 1
    for (int first_row = 0; first_row < block.rows; first_row += nodes) {
      const int node = over_size(first_row + row_in_pass, layout);
      const int row = first_row + row_in_pass - node * size;
      const int begin = shuffle(start, node) - done;
      const int end = shuffle(start, node + 1) - done;
      const LaneCells lane{row * size + column, column * size + row, begin < 0 ? 0 : begin,
                           row_in_pass < nodes ? (end < room ? end : room) : 0,
                           product.cols - 1 - column};
      const T sum =
          sum_cells<Codec, Tuning::tiles_in_flight>(lane, staged, bitmaps, codes, table, lane_x);
      // Lane r collects row r of the block.
      const int own_row = lane_id() - first_row;
#pragma unroll 1
      for (int k = 0; k < size; ++k) {
        const T part = shuffle(sum, (own_row * size + k) & (warp_lanes - 1));
        if (own_row >= 0 && own_row < nodes) row_sum += part;
      }
    }
  }
  Term<T> term = 0;
  if (lane_id() < block.rows) {
    const std::uint32_t row = static_cast<std::uint32_t>(block.first_row) + lane_id();
    term = write_row(product, row, row_sum, load_operand(product, row, true));
  }
  leave_terms<warp_lanes>(product, index, term);
}

}  // namespace bitspmv::detail::gpu
