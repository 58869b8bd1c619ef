// What a panel would come to as one kind of block. The planner decides from these counts alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "format/planning/panel_list.hpp"

namespace bitspmv::detail {

struct PanelCounts {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  std::int64_t padding = 0;  ///< codes that are stored but belong to no entry
  std::int64_t blocks = 0;
  std::int64_t shared_blocks = 0;  ///< blocks that share a row with another
  std::int64_t units = 0;          ///< tiles, diagonals, or wide segments
  std::int64_t ragged_units = 0;   ///< diagonals that have gaps, or the gaps in node tiles
  std::int64_t empty_quads = 0;    ///< aligned runs of 4 padding codes, which a GPU never reads
  std::int64_t longest_block = 0;  ///< in tiles or diagonals

  [[nodiscard]] std::int64_t codes() const { return entries + padding; }
};

/// Of several panels together.
[[nodiscard]] inline PanelCounts total_of(std::span<const PanelCounts> panels) {
  PanelCounts total;
  for (const PanelCounts& panel : panels) {
    total.rows += panel.rows;
    total.entries += panel.entries;
    total.padding += panel.padding;
    total.blocks += panel.blocks;
    total.shared_blocks += panel.shared_blocks;
    total.units += panel.units;
    total.ragged_units += panel.ragged_units;
    total.empty_quads += panel.empty_quads;
    total.longest_block = std::max(total.longest_block, panel.longest_block);
  }
  return total;
}

/// How thoroughly panels are counted. A kind that suits every panel is always counted in full.
enum class Counting {
  sample,        ///< only some of each panel's rows
  if_promising,  ///< a kind may stop early on a bad panel; too few `entries` signal that
  everything,
};

/// Some panels, counted as one kind.
template <class Detail>
struct Counts {
  UploadedPanels panels{};
  std::vector<PanelCounts> of_panels{};
  Array<Detail> details{};  ///< what the kind's builder would otherwise have to work out again
};

}  // namespace bitspmv::detail
