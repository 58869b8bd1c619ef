#pragma once

#include <cstdint>

#include "format/build_context.hpp"
#include "format/nodes/node_costs.hpp"
#include "format/nodes/node_counts.hpp"
#include "format/nodes/node_mirrors.hpp"

namespace bitspmv::detail {

/// Writes a tile's values by rows, from `position`, with padding in its gaps.
template <class Team, class Next>
BITSPMV_TASK void write_node_values(const Team& team, const CodeWriter& writer, int size,
                                    std::int64_t position, std::uint64_t bitmap, const Next& next) {
  writer.with_write([&](const auto& write) {
    team.each([&](int row) {
      if (row >= size) return;
      const std::uint64_t cells = bitmap >> row * size & ((1U << size) - 1);
      std::int64_t entry = next[row] - count_bits(cells);
      for (int j = 0; j < size; ++j) {
        if ((cells >> j & 1U) != 0) {
          write(position + row * size + j, entry++);
        } else {
          writer.pad(position + row * size + j);
        }
      }
    });
  });
}

template <class Executor>
NodeLayout build_nodes(const BuildContext<Executor>& context, const NodeCounts& counts) {
  Executor& executor = context.executor;
  const Pattern pattern = context.pattern;
  const int size = tile_size_for(pattern);
  const int block_nodes = block_nodes_for(size);
  // Only the matrix's last panel can be short, so `details` has no gaps between blocks.
  const std::int64_t count = total_of(counts.of_panels).blocks;
  const NodeCount* const nodes = counts.details.data();
  PrefixSums tiles = prefix_sums(executor, count * block_nodes,
                                 [=] BITSPMV_TASK(std::int64_t i) { return nodes[i].tiles; });
  const std::int64_t* const first_tiles = context.matrix.keep(std::move(tiles.before));
  const PrefixSums ragged = prefix_sums(executor, count, [=] BITSPMV_TASK(std::int64_t i) {
    bool has_gaps = false;
    for (int k = 0; k < block_nodes; ++k) has_gaps |= nodes[i * block_nodes + k].ragged_tiles > 0;
    return has_gaps ? first_tiles[(i + 1) * block_nodes] - first_tiles[i * block_nodes] : 0;
  });
  auto* const blocks = context.template add_array<NodeBlock>(count);
  auto* const columns = context.template add_array<std::int32_t>(tiles.total);
  auto* const bitmaps = context.template add_array<std::uint64_t>(ragged.total);

  const std::int64_t* const bitmaps_before = ragged.before.data();
  const Panels panels = counts.panels.view();
  const std::int64_t first_code = context.first_code;
  const CodeWriter writer = context.writer;
  executor.template for_each_team<node_lanes>(
      count * block_nodes, [=] BITSPMV_TASK(TeamOf<Executor, node_lanes> team, std::int64_t node) {
        const std::int64_t row =
            panels[node * size / panel_rows] * panel_rows + node * size % panel_rows;
        const std::int64_t block = node / block_nodes;
        const std::int64_t first = first_tiles[block * block_nodes];
        const std::int64_t first_bitmap =
            bitmaps_before[block + 1] > bitmaps_before[block] ? bitmaps_before[block] : no_bitmaps;
        team.once([&] {
          if (node != block * block_nodes) return;
          const auto first_row = static_cast<std::int32_t>(row);
          blocks[block] = {first * size * size, first_bitmap, first_row,
                           pattern.clamp_row(row + block_nodes * size) - first_row};
        });
        std::int64_t tile = first_tiles[node];
        const auto fill = [&](std::int32_t column, std::uint64_t cells, const auto& next) {
          team.once([&] {
            columns[tile] = column;
            if (first_bitmap != no_bitmaps) bitmaps[first_bitmap + tile - first] = cells;
          });
          write_node_values(team, writer, size, first_code + tile++ * size * size, cells, next);
          return true;
        };
        for_each_node_tile(team, pattern, row, size, fill);
      });
  context.matrix.plan.node_size = size;
  return {.block_count = count,
          .tile_count = tiles.total,
          .node_size = size,
          .size_reciprocal = divide_up(1 << NodeLayout::reciprocal_bits, size),
          .block_nodes = block_nodes,
          .blocks = blocks,
          .first_tiles = first_tiles,
          .columns = columns,
          .bitmaps = bitmaps,
          .codes = context.codes()};
}

/// A node's tiles are all full, so that a value's place alone tells its source.
template <class Team, class Copy>
BITSPMV_TASK void copy_full_node(const Team& team, unsigned size, unsigned tiles, Move first,
                                 const Copy& copy) {
  constexpr int batch = 5;
  const unsigned cells = size * size;
  for (unsigned done = 0; done < tiles * cells; done += batch * warp_lanes) {
    team.each([&](int lane) {
      copy.template several<batch>([&](int i) {
        const unsigned k = done + i * warp_lanes + lane;
        const unsigned cell = k % cells;
        const unsigned entry = (cell / size * tiles + k / cells) * size + cell % size;
        return k < tiles * cells ? Move{first.position + k, first.entry + entry} : Move{};
      });
    });
  }
}

template <class Executor, class Copy>
void copy_into_nodes(Executor& executor, const NodeLayout layout, const Pattern rows, Copy copy) {
  const int size = layout.node_size;
  executor.template for_each_team<warp_lanes>(
      layout.block_count * layout.block_nodes,
      [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t node) {
        const std::int64_t index = node / layout.block_nodes;
        const auto top = static_cast<int>(node - index * layout.block_nodes) * size;
        const std::int64_t first_row = std::int64_t{layout.blocks[index].first_row} + top;
        const std::int64_t first_tile = layout.first_tiles[node];
        const std::int64_t tiles = layout.first_tiles[node + 1] - first_tile;
        const Move first{first_tile * size * size, rows.row_start(first_row)};
        const std::int64_t entries = rows.row_start(first_row + size) - first.entry;
        // The host is quicker row by row, with no divisions.
        if (!Executor::is_host && entries == tiles * size * size) {
          return copy_full_node(team, size, static_cast<unsigned>(tiles), first, copy);
        }
        team.share(size, [&](int row) {
          std::int64_t entry = rows.row_start(first_row + row);
          layout.for_each_in_row(index, top + row, [&](std::int32_t, std::int64_t position) {
            copy(position, entry++);
          });
        });
      });
}

struct Nodes::Builder {
  using Detail = NodeCount;
  static constexpr bool suits_every_panel = false;
  static constexpr bool needs_row_offsets = true;

  /// Their scatter is slow, and an atomic matrix may need it.
  static bool suits(const Pattern& pattern, const CostModel& model, const Recipe& recipe) {
    return pattern.node_size >= min_node_size && model.form.code_bytes >= min_large_code_bytes &&
           recipe.options.accumulate == Accumulate::segmented;
  }

  template <class Executor>
  static NodeCounts count(Executor& executor, const Pattern& pattern, const PanelList& panels,
                          Counting counting, Device /*device*/) {
    return count_nodes(executor, pattern, panels, counting);
  }

  template <class Executor>
  static NodeLayout build(const BuildContext<Executor>& context, const NodeCounts& counts) {
    return build_nodes(context, counts);
  }

  template <class Executor, class Copy>
  static void for_each_source(Executor& executor, const NodeLayout& layout, const Pattern& rows,
                              const Copy& copy) {
    copy_into_nodes(executor, layout, rows, copy);
  }

  template <class Executor>
  static KeptUnits mirror(Executor& executor, BlockedMatrix& matrix, NodeLayout& layout,
                          const Mirroring& mirroring) {
    return mirror_nodes(executor, matrix, layout, mirroring);
  }
};

}  // namespace bitspmv::detail
