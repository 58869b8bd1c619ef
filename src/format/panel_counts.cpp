#include "format/panel_counts.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "format/segment_cuts.hpp"
#include "format/strips.hpp"

namespace bitspmv::detail {
namespace {

int empty_quads(std::uint32_t bitmap) {
  bitmap |= bitmap >> 2;
  return std::popcount(~(bitmap | bitmap >> 1) & 0x11111111U);
}

template <class Strip>
PanelCounts count_strips(const Pattern& pattern, std::int64_t panel, int strip_step) {
  PanelCounts counts;
  for (std::int64_t row = pattern.panel_begin(panel); row < pattern.panel_end(panel);
       row += std::int64_t{strip_step} * Strip::rows) {
    std::int64_t units = 0;
    Strip::for_each_unit(pattern, static_cast<std::int32_t>(row),
                         [&](auto, [[maybe_unused]] auto bitmap, auto) {
                           ++units;
                           if constexpr (std::is_same_v<Strip, BandStrip>) {
                             counts.ragged_diagonals += ~bitmap != 0 ? 1 : 0;
                             counts.empty_quads += empty_quads(bitmap);
                           }
                         });
    const std::int64_t blocks = count_blocks<Strip>(units);
    counts.rows += pattern.clamp_row(row + Strip::rows) - row;
    counts.entries += pattern.entries_in(row, Strip::rows);
    counts.blocks += blocks;
    counts.shared_blocks += blocks > 1 ? blocks : 0;
    counts.units += units;
    counts.longest_block = std::max(counts.longest_block, divide_up(units, blocks));
  }
  return counts;
}

PanelCounts count_segments(const Pattern& pattern, std::int64_t panel, int min_room_to_split) {
  PanelCounts counts{.rows = pattern.panel_end(panel) - pattern.panel_begin(panel)};
  for_each_segment(pattern, panel, min_room_to_split, [&](const SegmentCut& cut) {
    counts.entries += cut.entries;
    ++counts.blocks;
    counts.shared_blocks += cut.continues_a_row || cut.leaves_a_row ? 1 : 0;
    counts.units += cut.is_wide() ? 1 : 0;
  });
  return counts;
}

}  // namespace

PanelCounts count_panel(const Pattern& pattern, std::int64_t panel, Blocks kind,
                        int min_room_to_split, int strip_step) {
  if (kind == Blocks::tile) return count_strips<TileStrip>(pattern, panel, strip_step);
  if (kind == Blocks::band) return count_strips<BandStrip>(pattern, panel, strip_step);
  return count_segments(pattern, panel, min_room_to_split);
}

std::int64_t stored_bytes(const PanelCounts& counts, Blocks kind, int code_size) {
  const auto total = [&](std::size_t block_bytes, std::size_t unit_bytes, std::int64_t codes) {
    return static_cast<std::int64_t>(counts.blocks * block_bytes + counts.units * unit_bytes) +
           codes * code_size;
  };
  if (kind == Blocks::tile) {
    return total(sizeof(TileBlock), sizeof(std::uint64_t) + sizeof(std::int32_t), counts.entries);
  }
  if (kind == Blocks::band) {
    return total(sizeof(BandBlock), sizeof(Diagonal), counts.units * band_rows);
  }
  return total(sizeof(SegmentBlock) + sizeof(SegmentColumns) + sizeof(SegmentBitmap),
               sizeof(SegmentColumns), counts.entries);
}

}  // namespace bitspmv::detail
