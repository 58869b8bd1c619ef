// Counts the node tiles of some panels.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/nodes/node_walk.hpp"
#include "format/planning/panel_counts.hpp"

namespace bitspmv::detail {

/// `details` has the same number of nodes for each panel, even for a short last one.
using NodeCounts = Counts<NodeCount>;

/// Tests may impose node tiles on a matrix that has no nodes.
inline int tile_size_for(const Pattern& pattern) {
  return pattern.node_size >= min_node_size ? pattern.node_size : 3;
}

/// If a node is too long, and not everything is counted, its panel reports too few entries.
template <class Executor>
NodeCounts count_nodes(Executor& executor, const Pattern pattern, const PanelList& list,
                       Counting counting) {
  const int size = tile_size_for(pattern);
  // A sample takes every 17th node: a prime, so as not to alias with a grid's period.
  const std::int64_t row_step = size * (counting == Counting::sample ? 17 : 1);
  const auto per_panel = divide_up<std::int64_t>(panel_rows, row_step);
  NodeCounts result{.panels = upload_panels(executor, pattern, list),
                    .details = allocate<NodeCount>(executor, std::ssize(list) * per_panel)};
  const Panels panels = result.panels.view();
  NodeCount* const nodes = result.details.data();
  executor.template for_each_team<node_lanes>(
      result.details.size(), [=] BITSPMV_TASK(TeamOf<Executor, node_lanes> team, std::int64_t i) {
        const std::int64_t row = panels[i / per_panel] * panel_rows + i % per_panel * row_step;
        const NodeCount count =
            count_node(team, pattern, row, size, counting == Counting::everything);
        team.once([&] { nodes[i] = count; });
      });

  const Array<PanelCounts> totals = allocate<PanelCounts>(executor, std::ssize(list));
  PanelCounts* const of_panels = totals.data();
  executor.for_each_long(totals.size(), [=] BITSPMV_TASK(std::int64_t i) {
    PanelCounts counts;
    for (std::int64_t k = 0; k < per_panel; ++k) {
      const NodeCount node = nodes[i * per_panel + k];
      const std::int64_t row = panels[i] * panel_rows + k * row_step;
      counts.rows += pattern.clamp_row(row + size) - pattern.clamp_row(row);
      counts.entries += node.entries;
      counts.units += node.tiles;
      if (node.tiles > counts.longest_block) counts.longest_block = node.tiles;
    }
    counts.padding = counts.units * size * size - counts.entries;
    counts.ragged_units = counts.padding;
    counts.blocks = divide_up<std::int64_t>(counts.rows, block_nodes_for(size) * size);
    of_panels[i] = counts;
  });
  result.of_panels = download(executor, totals);
  return result;
}

}  // namespace bitspmv::detail
