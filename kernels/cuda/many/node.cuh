// Walks the rows of a node block. entries.cuh describes the members.
#pragma once

#include "kernels/cuda/many/entries.cuh"
#include "kernels/cuda/node.cuh"

namespace bitspmv::detail::gpu {

template <class T>
class NodeWalk {
 public:
  using Layout = NodeLayout;
  static constexpr bool has_long_rows = false;
  static constexpr WalkTuning tuning{
      .strided = {16, 4}, .one_pack = {20, 6}, .two_packs = {12, 6}, .min_two_pack_bytes = 32};
  static constexpr int warp_shared_bytes = warp_lanes * sizeof(int);

  __device__ __forceinline__ NodeWalk(const NodeLayout& layout, unsigned index,
                                      const ManyProduct<T>& product)
      : layout_(layout),
        block_(layout.blocks[index]),
        first_tile_(layout.first_tiles[std::int64_t{index} * layout.block_nodes]),
        codes_{product, layout.codes, block_.first_value},
        starts_(warp_shared_memory<int, warp_lanes>()) {
    const int node = lane_id() < layout.block_nodes ? lane_id() : layout.block_nodes;
    starts_[lane_id()] = static_cast<int>(
        layout.first_tiles[std::int64_t{index} * layout.block_nodes + node] - first_tile_);
    __syncwarp();
    constexpr int most_tiles = 16 * warp_lanes;
    const int tiles = starts_[warp_lanes - 1] < most_tiles ? starts_[warp_lanes - 1] : most_tiles;
    prefetch_bytes(layout.columns + first_tile_, tiles * sizeof(std::int32_t));
    if (layout.places != nullptr)
      prefetch_bytes(layout.places + first_tile_, tiles * sizeof(TilePlace));
  }

  __device__ __forceinline__ std::int32_t first_row() const { return block_.first_row; }
  __device__ __forceinline__ int rows() const { return block_.rows; }
  __device__ __forceinline__ RowSlot slot_of(int /*row*/) const { return {no_slot, 0, 0}; }
  template <class Visitor>
  __device__ __forceinline__ void for_each_slot(const Visitor& /*visit*/) const {}

  /// A batch is a run of cells of the row, in each of one or two tiles.
  template <int most, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    constexpr int tiles = most >= 2 * run ? 2 : 1;
    const int node = over_size(part.row, layout_);
    const RowPart::Range range = part.of(starts_[node], starts_[node + 1]);
    Run cells{part.row - node * layout_.node_size, 0, in_register(layout_.columns + first_tile_),
              layout_.places != nullptr ? in_register(layout_.places + first_tile_) : nullptr};
#pragma unroll 1
    for (; cells.first < layout_.node_size; cells.first += run) {
      int next = range.begin;
      const auto find_next = [&](auto& entries) {
        if (next >= range.end) return false;
#pragma unroll
        for (int t = 0; t < tiles; ++t, ++next) {
          const bool exists = t == 0 || next < range.end;
          find_run(cells, exists ? next : range.begin, exists, entries.at + t * run);
        }
        return true;
      };
      codes_.template for_each_batch<tiles * run>(0, find_next, visit);
    }
  }

 private:
  static constexpr int run = 3;

  /// The same cells of each of the block's tiles.
  struct Run {
    int row;
    int first;
    const std::int32_t* columns;
    const TilePlace* places;
  };

  __device__ __forceinline__ void find_run(const Run& cells, int tile, bool exists,
                                           Entry* entries) const {
    const int size = layout_.node_size;
    const int first_bit = cells.row * size + cells.first;
    const auto column = static_cast<std::uint32_t>(__ldg(cells.columns + tile)) + cells.first;
    const TilePlace place{layout_.places != nullptr
                              ? __ldg(&cells.places[tile].fields)
                              : TilePlace::of(tile * size * size, false).fields};
    unsigned bits = exists ? (1U << (size - cells.first)) - 1 : 0;
    if (block_.first_bitmap != no_bitmaps)
      bits &= layout_.bitmaps[block_.first_bitmap + tile] >> first_bit;
    const int step = place.is_mirrored() ? size : 1;
    const int position =
        place.position() + (place.is_mirrored() ? cells.first * size + cells.row : first_bit);
#pragma unroll
    for (int j = 0; j < run; ++j) {
      entries[j] = {(bits >> j & 1U) != 0, static_cast<std::int32_t>(column + j),
                    position + j * step};
    }
  }

  const NodeLayout& layout_;
  NodeBlock block_;
  std::int64_t first_tile_;
  BlockCodes<T> codes_;
  int* starts_;  ///< of each node's tiles, and then their end
};

}  // namespace bitspmv::detail::gpu
