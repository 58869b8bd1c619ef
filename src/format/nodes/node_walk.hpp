// Walks along the rows of one node, a lane for each, and finds how many unknowns a node has.
#pragma once

#include <cstdint>
#include <vector>

#include "format/planning/sampling.hpp"
#include "format/recipe.hpp"
#include "format/strips/strips.hpp"

namespace bitspmv::detail {

inline constexpr int node_lanes = 8;
static_assert(node_lanes >= max_node_size);

/// Calls `visit(column, cells, next)` for each tile, until that returns false. `next[r]` is the
/// index in the pattern just past row r's entries in that tile.
template <class Team, class Visitor>
BITSPMV_TASK void for_each_node_tile(const Team& team, Pattern pattern, std::int64_t first_row,
                                     int size, const Visitor& visit) {
  // Lanes beyond the node then find their rows empty.
  pattern.rows = pattern.clamp_row(first_row + size);
  StripCursor<Team, 0> cursor(team, pattern, pattern.clamp_row(first_row));
  for (;;) {
    const std::int32_t lowest = team.min([&](int row) { return cursor.head[row]; });
    if (lowest == exhausted) return;
    const std::int32_t start = lowest - lowest % size;
    const std::uint64_t bitmap = team.bit_or([&](int row) {
      unsigned cells = 0;
      for (; cursor.head[row] != exhausted && cursor.head[row] - start < size;
           cursor.advance(row)) {
        cells |= 1U << (cursor.head[row] - start);
      }
      return std::uint64_t{cells} << row * size;
    });
    if (!visit(start, bitmap, cursor.next)) return;
  }
}

struct NodeCount {
  std::int64_t entries;
  std::uint32_t tiles;
  std::uint32_t ragged_tiles;
};

/// One warp multiplies a whole block, so the planner leaves longer nodes to the other kinds.
inline constexpr std::uint32_t max_planned_node_tiles = 512;

template <class Team>
BITSPMV_TASK NodeCount count_node(const Team& team, const Pattern& pattern, std::int64_t first_row,
                                  int size, bool counts_all) {
  NodeCount count{};
  for_each_node_tile(team, pattern, first_row, size,
                     [&](std::int32_t, std::uint64_t cells, const auto&) {
                       count.entries += count_bits(cells);
                       count.ragged_tiles += cells != all_cells(size) ? 1 : 0;
                       return ++count.tiles < max_planned_node_tiles || counts_all;
                     });
  return count;
}

/// The size whose tiles would take the fewest bytes in a sample of nodes. 1 if none is nearly full.
template <class Executor>
int find_node_size(Executor& executor, const Pattern pattern, const Recipe& recipe) {
  if (recipe.imposed.node_size) return *recipe.imposed.node_size;
  constexpr std::int64_t min_entries = 1 << 16;
  constexpr std::int64_t min_row_entries = 5;
  if (pattern.entries < std::max(min_entries, min_row_entries * pattern.rows)) return 1;

  constexpr int samples = 64;
  constexpr int sizes = max_node_size - min_node_size + 1;
  const auto sampled = allocate<NodeCount>(executor, sizes * samples);
  NodeCount* const counts = sampled.data();
  executor.template for_each_team<node_lanes>(
      sampled.size(), [=] BITSPMV_TASK(TeamOf<Executor, node_lanes> team, std::int64_t i) {
        const int size = min_node_size + static_cast<int>(i / samples);
        const std::int32_t row = pattern.row_of(sample_at(i % samples, samples, pattern.entries));
        const NodeCount count = count_node(team, pattern, row - row % size, size, false);
        team.once([&] { counts[i] = count; });
      });
  const std::vector<NodeCount> on_host = download(executor, sampled);

  // In codes for each entry. A tile's column and place are about one more code.
  constexpr double most_codes = 1.45;
  double fewest = most_codes;
  int best = 1;
  for (int size = min_node_size; size <= max_node_size; ++size) {
    // The median, so that rows of another sort, such as constraints, do not hide the nodes.
    std::vector<double> codes;
    for (int i = 0; i < samples; ++i) {
      const NodeCount& count = on_host[(size - min_node_size) * samples + i];
      codes.push_back(count.tiles * (size * size + 1.0) / static_cast<double>(count.entries));
    }
    std::ranges::nth_element(codes, codes.begin() + samples / 2);
    if (codes[samples / 2] >= fewest) continue;
    fewest = codes[samples / 2];
    best = size;
  }
  return best;
}

}  // namespace bitspmv::detail
