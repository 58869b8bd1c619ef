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

  /// A batch is a run of three cells of the row, in each of one or two tiles.
  template <int most, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    constexpr int run = 3;
    constexpr int tiles = most >= 2 * run ? 2 : 1;
    const int size = layout_.node_size;
    const int node = over_size(part.row, layout_);
    const int row = part.row - node * size;
    const RowPart::Range range = part.of(starts_[node], starts_[node + 1]);
    const std::int32_t* const columns = in_register(layout_.columns + first_tile_);
    const bool is_mirrored = layout_.places != nullptr;
    const TilePlace* const places =
        is_mirrored ? in_register(layout_.places + first_tile_) : nullptr;
#pragma unroll 1
    for (int first_cell = 0; first_cell < size; first_cell += run) {
      int next = range.begin;
      codes_.template for_each_batch<tiles * run>(
          0,
          [&](auto& entries) {
            if (next >= range.end) return false;
#pragma unroll
            for (int t = 0; t < tiles; ++t, ++next) {
              const bool exists = t == 0 || next < range.end;
              const int tile = exists ? next : range.begin;
              const auto column = static_cast<std::uint32_t>(__ldg(columns + tile)) + first_cell;
              const TilePlace place{is_mirrored ? __ldg(&places[tile].fields)
                                                : TilePlace::of(tile * size * size, false).fields};
              unsigned cells = exists ? (1U << (size - first_cell)) - 1 : 0;
              if (block_.first_bitmap != no_bitmaps)
                cells &= layout_.bitmaps[block_.first_bitmap + tile] >> (row * size + first_cell);
              const int step = place.is_mirrored() ? size : 1;
              const int position =
                  place.position() +
                  (place.is_mirrored() ? first_cell * size + row : row * size + first_cell);
#pragma unroll
              for (int j = 0; j < run; ++j) {
                entries.at[t * run + j] = {(cells >> j & 1U) != 0,
                                           static_cast<std::int32_t>(column + j),
                                           position + j * step};
              }
            }
            return true;
          },
          visit);
    }
  }

 private:
  const NodeLayout& layout_;
  NodeBlock block_;
  std::int64_t first_tile_;
  BlockCodes<T> codes_;
  int* starts_;  ///< of each node's tiles, and then their end
};

}  // namespace bitspmv::detail::gpu
