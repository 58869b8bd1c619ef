// Node blocks: tiles of b×b cells on a grid of that pitch, where each node of a mesh has b
// unknowns.
//
//   column   3 4 5    12 13 14
//   row 6    a b c    j  .  k        columns   3, 12           one for each tile
//   row 7    d e f    .  l  .        values    a b c d e f g h i  j 0 k 0 l 0 m 0 n
//   row 8    g h i    m  .  n        bitmaps   only in a block that has a tile with gaps
//
// A block is ⌊32 / b⌋ nodes with all their tiles, so blocks share no rows. In a mirrored layout, a
// tile below the diagonal may store no values, and read its mirror image's by columns.
//
// With large codes a gap holds zero, so kernels multiply it like any cell. Only an Inf or NaN in x
// could show that, as a NaN in the sum, which is then taken again by the bitmaps.
#pragma once

#include <cstdint>

#include "bitspmv/options.hpp"
#include "kernels/bits.hpp"
#include "kernels/joins.hpp"

namespace bitspmv::detail {

inline constexpr int min_node_size = 2;
inline constexpr int max_node_size = 6;

BITSPMV_HOST_DEVICE constexpr int block_nodes_for(int node_size) { return warp_lanes / node_size; }

/// Bit b·row + column stands for a cell.
BITSPMV_HOST_DEVICE constexpr std::uint64_t all_cells(int node_size) {
  return (std::uint64_t{1} << node_size * node_size) - 1;
}

/// Where a tile's values are, counted from its block's first value.
struct TilePlace {
  std::int32_t fields;

  static BITSPMV_HOST_DEVICE TilePlace of(std::int64_t position, bool is_mirrored) {
    return {static_cast<std::int32_t>(2 * position + (is_mirrored ? 1 : 0))};
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t position() const { return fields >> 1; }
  [[nodiscard]] BITSPMV_HOST_DEVICE bool is_mirrored() const { return (fields & 1) != 0; }
};

inline constexpr std::int64_t no_bitmaps = -1;

struct alignas(8) NodeBlock {
  std::int64_t first_value;
  std::int64_t first_bitmap;  ///< `no_bitmaps` if all its tiles are full
  std::int32_t first_row;
  std::int32_t rows;
};

struct NodeLayout {
  static constexpr int reciprocal_bits = 16;

  std::int64_t block_count;
  std::int64_t tile_count;
  int node_size;
  int size_reciprocal;  ///< ⌈2¹⁶ / node_size⌉
  int block_nodes;
  const NodeBlock* blocks;
  const std::int64_t* first_tiles;  ///< of each node, `block_nodes` to a block, and then the end
  const std::int32_t* columns;      ///< each tile's first column
  const std::uint64_t* bitmaps;
  const void* codes;
  const Join* joins = nullptr;        ///< there are none
  const TilePlace* places = nullptr;  ///< of each tile; only if mirrored

  template <class Visitor>
  void for_each_array(const Visitor& visit) {
    visit(blocks, first_tiles, columns, bitmaps, codes, places);
  }

  /// Of the block's k-th tile.
  [[nodiscard]] BITSPMV_HOST_DEVICE std::uint64_t cells_of(const NodeBlock& block,
                                                           std::int64_t k) const {
    return block.first_bitmap == no_bitmaps ? all_cells(node_size)
                                            : bitmaps[block.first_bitmap + k];
  }

  /// `first` is the first tile of the same block.
  [[nodiscard]] BITSPMV_HOST_DEVICE TilePlace place_of(std::int64_t tile,
                                                       std::int64_t first) const {
    return places != nullptr ? places[tile]
                             : TilePlace::of((tile - first) * node_size * node_size, false);
  }

  /// Calls `visit(column, position)` for each entry in one of a block's rows, from left to right.
  template <class Visitor>
  BITSPMV_TASK void for_each_in_row(std::int64_t index, int row, const Visitor& visit) const {
    const NodeBlock block = blocks[index];
    const std::int64_t* const starts = first_tiles + index * block_nodes;
    const std::int64_t first = starts[0];
    const std::int64_t end = starts[row / node_size + 1];
    const int i = row % node_size;
    for (std::int64_t tile = starts[row / node_size]; tile < end; ++tile) {
      const std::uint64_t cells = cells_of(block, tile - first);
      const TilePlace place = place_of(tile, first);
      for (int j = 0; j < node_size; ++j) {
        if ((cells >> (i * node_size + j) & 1U) == 0) continue;
        const int cell = place.is_mirrored() ? j * node_size + i : i * node_size + j;
        visit(columns[tile] + j, block.first_value + place.position() + cell);
      }
    }
  }

  /// Calls `visit(row, column, position)` for each entry of a block. `position` is in `codes`.
  template <class Visitor>
  BITSPMV_TASK void for_each_entry(std::int64_t index, const Visitor& visit) const {
    const NodeBlock block = blocks[index];
    for (int row = 0; row < block.rows; ++row) {
      for_each_in_row(index, row, [&](std::int32_t column, std::int64_t position) {
        visit(block.first_row + row, column, position);
      });
    }
  }
};

/// kinds.hpp describes the members.
struct Nodes {
  using Layout = NodeLayout;
  static constexpr const char* name = "nodes";
  static constexpr Blocks reported_as = Blocks::tile;
  struct Costs;
  struct Builder;
  struct CpuKernels;
  struct GpuKernels;
};

}  // namespace bitspmv::detail
