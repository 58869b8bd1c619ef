// Walks the rows of a tile block. entries.cuh describes the members.
#pragma once

#include "kernels/cuda/many/entries.cuh"
#include "kernels/tile_layout.hpp"

namespace bitspmv::detail::gpu {

template <class T>
class TileWalk : public Strip<tile_side> {
  struct alignas(8) RowInTile {
    std::uint32_t fields;  ///< the position after its last value, and then 8 bits for its cells
    std::int32_t column;

    [[nodiscard]] __device__ __forceinline__ unsigned cells() const { return fields & 0xFF; }
  };
  /// Odd, so that the rows start in different banks.
  static constexpr int row_room = max_block_tiles + 1;

 public:
  using Layout = TileLayout;
  static constexpr WalkTuning tuning{
      .strided = {20, 2}, .one_pack = {28, 4}, .two_packs = {20, 4}, .min_two_pack_bytes = 128};
  static constexpr int warp_shared_bytes = tile_side * row_room * sizeof(RowInTile);

  __device__ __forceinline__ TileWalk(const TileLayout& layout, unsigned index,
                                      const ManyProduct<T>& product)
      : TileWalk(layout, layout.blocks[index], product) {}

  template <int count, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    const RowPart::Range range = part.of(0, tiles_);
    const RowInTile* next = rows_ + part.row * row_room + range.begin;
    const RowInTile* const end = rows_ + part.row * row_room + range.end;
    RowInTile tile{};
    codes_.template for_each_batch<count>(
        0,
        [&](auto& entries) {
          if (tile.cells() == 0 && next >= end) return false;
#pragma unroll
          for (Entry& entry : entries.at) {
            if (tile.cells() == 0 && next < end) tile = *next++;
            // From the right, since finding the highest bit takes one instruction.
            const unsigned cells = tile.cells();
            const int cell = warp_lanes - 1 - __clz(cells);
            entry = {cells != 0, tile.column + cell,
                     static_cast<int>(tile.fields >> tile_side) - 1};
            if (entry.exists) tile.fields -= (1U << cell) + (1U << tile_side);
          }
          return true;
        },
        visit);
  }

 private:
  __device__ __forceinline__ TileWalk(const TileLayout& layout, const TileBlock block,
                                      const ManyProduct<T>& product)
      : Strip(block, product),
        codes_{product, layout.codes, block.first_value},
        rows_(warp_shared_memory<RowInTile, tile_side * row_room>()),
        tiles_(block.tiles) {
    const bool has_tile = lane_id() < block.tiles;
    const std::int64_t tile = block.first_tile + lane_id();
    const std::uint64_t bitmap = has_tile ? load<Reads::streaming>(layout.bitmaps + tile) : 0;
    const std::int32_t column = has_tile ? load<Reads::streaming>(layout.columns + tile) : 0;
    unsigned position = exclusive_sum(__popc(static_cast<unsigned>(bitmap)) +
                                      __popc(static_cast<unsigned>(bitmap >> 32)));
#pragma unroll
    for (int row = 0; row < tile_side; ++row) {
      const unsigned cells = bitmap >> row * tile_side & 0xFF;
      position += __popc(cells);
      rows_[row * row_room + lane_id()] = {position << tile_side | cells, column};
    }
    __syncwarp();
    const int entries = shuffle(static_cast<int>(position), warp_lanes - 1);
    codes_.prefetch(entries);
  }

  BlockCodes<T> codes_;
  RowInTile* rows_;
  int tiles_;
};

}  // namespace bitspmv::detail::gpu
