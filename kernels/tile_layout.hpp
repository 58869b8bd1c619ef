// Tile blocks: 8×8 tiles along a strip of 8 rows. A tile starts at any column.
//
//   column 19         column 64
//   a b . . . . . .   . . . . . . . .      bitmap: bit 8·row + column marks an occupied cell
//   . c d . . . . .   g . . . . . . .      values: a b c d e f g h, in bit order, tile after tile
//   . . e f . . . .   . h . . . . . .      a cell's value: the prefix sum of the earlier tiles'
//   ⋮                 ⋮                      popcounts + the popcount of the lower bits
#pragma once

#include <cstdint>

#include "bitspmv/options.hpp"
#include "kernels/bits.hpp"
#include "kernels/joins.hpp"

namespace bitspmv::detail {

inline constexpr int tile_side = 8;

/// One tile for each lane. A strip with more is split into several blocks, which share its rows.
inline constexpr int max_block_tiles = warp_lanes;

struct alignas(16) TileBlock {
  std::int64_t first_value;
  std::int64_t first_tile;
  std::int32_t first_row;
  std::int32_t slot;  ///< `no_slot` if the block owns its rows
  std::int32_t tiles;
  std::int32_t unused;  ///< explicit padding: vector loads read it, so it must be initialised
};

struct TileLayout {
  static constexpr int slot_width = tile_side;

  std::int64_t block_count;
  std::int64_t tile_count;
  std::int64_t value_count;
  const TileBlock* blocks;
  const std::uint64_t* bitmaps;
  const std::int32_t* columns;  ///< each tile's first column, at most max(cols − 8, 0)
  const void* codes;
  const Join* joins;

  template <class Visitor>
  void for_each_array(const Visitor& visit) {
    visit(blocks, bitmaps, columns, codes, joins);
  }

  /// Calls `visit(row, column, position)` for each entry of a block. `position` is in `codes`.
  template <class Visitor>
  BITSPMV_TASK void for_each_entry(std::int64_t index, const Visitor& visit) const {
    const TileBlock block = blocks[index];
    std::int64_t position = block.first_value;
    for (std::int64_t tile = block.first_tile; tile < block.first_tile + block.tiles; ++tile) {
      const std::int32_t column = columns[tile];
      for (std::uint64_t cells = bitmaps[tile]; cells != 0; cells &= cells - 1) {
        const int cell = lowest_bit(cells);
        visit(block.first_row + cell / tile_side, column + cell % tile_side, position++);
      }
    }
  }
};

/// kinds.hpp describes the members.
struct Tiles {
  using Layout = TileLayout;
  static constexpr const char* name = "tiles";
  static constexpr Blocks reported_as = Blocks::tile;
  struct Costs;
  struct Builder;
  struct CpuKernels;
  struct GpuKernels;
};

}  // namespace bitspmv::detail
