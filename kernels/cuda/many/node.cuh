// Walks the rows of a node block. entries.cuh describes the members.
#pragma once

#include "kernels/cuda/many/entries.cuh"
#include "kernels/cuda/node.cuh"

namespace bitspmv::detail::gpu {

template <class T>
class NodeWalk {
  static constexpr int room = NodeTuning<T>::staged_tiles;

  struct Staged {
    StagedNodeTile tiles[room];  ///< the first of the block's; any others are read where they lie
    int starts[warp_lanes];      ///< of each node's tiles, and then their end
  };

 public:
  using Layout = NodeLayout;
  static constexpr bool has_long_rows = false;
  static constexpr int warp_shared_bytes = sizeof(Staged);

  __device__ __forceinline__ NodeWalk(const NodeLayout& layout, unsigned index,
                                      const ManyProduct<T>& product, int trial)
      : layout_(layout),
        block_(layout.blocks[index]),
        first_tile_(layout.first_tiles[std::int64_t{index} * layout.block_nodes]),
        codes_{product, layout.codes, block_.first_value},
        bitmaps_(block_.first_bitmap == no_bitmaps ? nullptr
                                                   : layout.bitmaps + block_.first_bitmap),
        staged_(*warp_shared_memory<Staged, 1>()) {
    const int node = lane_id() < layout.block_nodes ? lane_id() : layout.block_nodes;
    const auto start = static_cast<int>(
        layout.first_tiles[std::int64_t{index} * layout.block_nodes + node] - first_tile_);
    staged_.starts[lane_id()] = start;
    if ((trial & 1) && index + 1 < layout.block_count) {
      codes_.prefetch(static_cast<int>(layout.blocks[index + 1].first_value - block_.first_value));
    }
    stage_node_tiles<room>(layout, first_tile_, 0, shuffle(start, layout.block_nodes),
                           staged_.tiles);
  }

  __device__ __forceinline__ std::int32_t first_row() const { return block_.first_row; }
  __device__ __forceinline__ int rows() const { return block_.rows; }
  __device__ __forceinline__ RowSlot slot_of(int /*row*/) const { return {no_slot, 0, 0}; }
  template <class Visitor>
  __device__ __forceinline__ void for_each_slot(const Visitor& /*visit*/) const {}

  /// A batch is three cells of a row in each of one or two tiles.
  template <int most, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    constexpr int run = 3;
    constexpr int tiles = most >= 2 * run ? 2 : 1;
    const int size = layout_.node_size;
    const int node = over_size(part.row, layout_);
    const int row = part.row - node * size;
    const RowPart::Range range = part.of(staged_.starts[node], staged_.starts[node + 1]);
    int next = range.begin;
    int first_cell = 0;
    codes_.template for_each_batch<tiles * run>(
        [&](auto& columns, auto& positions) {
          if (next >= range.end) return false;
#pragma unroll
          for (int t = 0; t < tiles; ++t) {
            const bool exists = t == 0 || next + t < range.end;
            const int k = exists ? next + t : next;
            const StagedNodeTile tile = tile_at(k);
            unsigned cells = exists ? (1U << size) - 1 : 0;
            if (bitmaps_ != nullptr) cells &= bitmaps_[k] >> row * size;
            const int step = tile.place.is_mirrored() ? size : 1;
            const int position = tile.place.position() + row * (size + 1 - step);
#pragma unroll
            for (int j = 0; j < run; ++j) {
              const int cell = first_cell + j;
              columns.at[t * run + j] = (cells >> cell & 1U) != 0 ? tile.column + cell : no_column;
              positions.at[t * run + j] = position + cell * step;
            }
          }
          first_cell += run;
          if (first_cell >= size) {
            first_cell = 0;
            next += tiles;
          }
          return true;
        },
        visit);
  }

 private:
  __device__ __forceinline__ StagedNodeTile tile_at(int k) const {
    if (k < room) return staged_.tiles[k];
    return {layout_.columns[first_tile_ + k], layout_.place_of(first_tile_ + k, first_tile_)};
  }

  const NodeLayout& layout_;
  NodeBlock block_;
  std::int64_t first_tile_;
  BlockCodes<T> codes_;
  const std::uint64_t* bitmaps_;
  Staged& staged_;
};

}  // namespace bitspmv::detail::gpu
