// Finds the node tiles that can read their mirror image's values.
#pragma once

#include <cstdint>

#include "format/blocked_matrix.hpp"
#include "format/values/mirroring.hpp"

namespace bitspmv::detail {

inline constexpr std::int64_t no_tile = -1;

/// The tile at that row and column, which is not after `block`.
BITSPMV_TASK inline std::int64_t find_tile(const NodeLayout& layout, std::int64_t block,
                                           std::int32_t row, std::int32_t column) {
  const int block_rows = layout.block_nodes * layout.node_size;
  const std::int32_t first_row = row - row % block_rows;
  // If no panel of another kind lies between the two, the search ends at once.
  std::int64_t found = block - (layout.blocks[block].first_row - first_row) / block_rows;
  if (found < 0 || layout.blocks[found].first_row != first_row) {
    found = end_of_prefix(0, block,
                          [&](std::int64_t i) { return layout.blocks[i].first_row < first_row; });
    if (layout.blocks[found].first_row != first_row) return no_tile;
  }
  const std::int64_t* const start =
      layout.first_tiles + found * layout.block_nodes + (row - first_row) / layout.node_size;
  const std::int64_t tile =
      end_of_prefix(start[0], start[1], [&](std::int64_t i) { return layout.columns[i] < column; });
  return tile < start[1] && layout.columns[tile] == column ? tile : no_tile;
}

BITSPMV_TASK inline bool is_transpose(std::int64_t tile, std::int64_t mirror, int size,
                                      const Mirroring& mirroring) {
  if ((tile - mirror) * size * size > mirroring.reach) return false;
  bool is_equal = true;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      is_equal &= mirroring.are_equal((tile * size + i) * size + j, (mirror * size + j) * size + i);
    }
  }
  return is_equal;
}

template <class Executor>
KeptUnits mirror_nodes(Executor& executor, BlockedMatrix& matrix, NodeLayout& mirrored,
                       const Mirroring mirroring) {
  const NodeLayout layout = mirrored;
  const int size = layout.node_size;
  const auto all_mirrors = allocate<std::int64_t>(executor, layout.tile_count);
  std::int64_t* const mirrors = all_mirrors.data();
  const std::int64_t entries =
      executor.sum(layout.block_count * layout.block_nodes, [=] BITSPMV_TASK(std::int64_t node) {
        const std::int64_t index = node / layout.block_nodes;
        const NodeBlock block = layout.blocks[index];
        const std::int64_t row = block.first_row + node % layout.block_nodes * size;
        const std::int64_t first = layout.first_tiles[index * layout.block_nodes];
        std::int64_t found = 0;
        for (std::int64_t tile = layout.first_tiles[node]; tile < layout.first_tiles[node + 1];
             ++tile) {
          const std::int32_t column = layout.columns[tile];
          const std::int64_t mirror =
              column < row ? find_tile(layout, index, column, static_cast<std::int32_t>(row))
                           : no_tile;
          const bool is_mirrored = mirror != no_tile && is_transpose(tile, mirror, size, mirroring);
          mirrors[tile] = is_mirrored ? mirror : no_tile;
          if (is_mirrored) found += count_bits(layout.cells_of(block, tile - first));
        }
        return found;
      });
  KeptUnits units{prefix_sums(executor, layout.tile_count,
                              [=] BITSPMV_TASK(std::int64_t i) { return mirrors[i] == no_tile; }),
                  size * size, entries};
  if (!mirroring.is_enough(units.kept.total, layout.tile_count)) return {};

  auto* const places = matrix.keep(allocate<TilePlace>(executor, layout.tile_count));
  // The blocks are this matrix's own, and only now get their final offsets.
  auto* const blocks = const_cast<NodeBlock*>(layout.blocks);
  const std::int64_t* const kept_before = units.kept.before.data();
  executor.template for_each_team<warp_lanes>(
      layout.block_count, [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t i) {
        const std::int64_t first = layout.first_tiles[i * layout.block_nodes];
        const std::int64_t end = layout.first_tiles[(i + 1) * layout.block_nodes];
        team.once([&] { blocks[i].first_value = kept_before[first] * size * size; });
        team.share(static_cast<int>(end - first), [&](int k) {
          const std::int64_t mirror = mirrors[first + k];
          const std::int64_t stored = kept_before[mirror != no_tile ? mirror : first + k];
          places[first + k] =
              TilePlace::of((stored - kept_before[first]) * size * size, mirror != no_tile);
        });
      });
  mirrored.places = places;
  return units;
}

}  // namespace bitspmv::detail
