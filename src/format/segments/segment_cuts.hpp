// Cuts panels into segments.
#pragma once

#include <cstdint>
#include <limits>

#include "format/planning/cost_model.hpp"
#include "kernels/joins.hpp"
#include "kernels/segment_layout.hpp"

namespace bitspmv::detail {

struct SegmentCut {
  std::int64_t first_entry = 0;
  SegmentSlots slots{no_slot, no_slot};
  std::int32_t first_row = 0;
  std::int32_t rows = 0;
  std::int32_t entries = 0;
  std::int32_t lowest_column = 0;
  bool is_wide = false;
  bool has_empty_rows = false;
  bool continues_a_row = false;  ///< its first row began in the segment before
  bool leaves_a_row = false;     ///< its last row goes on in the next
  bool is_windowed = false;      ///< and then no longer wide
  std::uint8_t unused[3] = {};   ///< explicit padding, so that every byte is initialised

  [[nodiscard]] BITSPMV_TASK bool shares_a_row() const { return continues_a_row || leaves_a_row; }
};

/// How a device wants its segments.
struct SegmentStyle {
  bool has_cpu_lanes;
  int min_room_to_split;  ///< a row that does not fit is split if the segment has this much left

  [[nodiscard]] BITSPMV_TASK int steps(const SegmentCut& cut) const {
    return has_cpu_lanes ? divide_up(cut.entries, cpu_segment_lanes) : 0;
  }
  [[nodiscard]] BITSPMV_TASK int codes(const SegmentCut& cut) const {
    return has_cpu_lanes ? steps(cut) * cpu_segment_lanes : cut.entries;
  }
};

/// Splitting a row that would fit the next segment gives fuller blocks for the price of a join.
/// That pays only where a block would stay nearly half empty, on a GPU with other blocks to run
/// meanwhile.
inline SegmentStyle segment_style(Device device, std::int64_t entries) {
  const bool fills_a_gpu = device == Device::cuda && entries >= entries_that_fill_a_gpu;
  return {device == Device::cpu, fills_a_gpu ? 112 : segment_entries};
}

/// The number of rows from `row`, up to `most`, that end within a segment that starts at `entry`.
template <class Team>
BITSPMV_TASK int whole_rows(const Team& team, const Pattern& pattern, std::int32_t row, int most,
                            std::int64_t entry) {
  int rows = 0;
  for (int fitting = warp_lanes; fitting == warp_lanes; rows += fitting) {
    fitting = count_bits(team.ballot([&](int lane) {
      return rows + lane < most &&
             pattern.offsets[std::int64_t{row} + rows + lane + 1] <= entry + segment_entries;
    }));
  }
  return rows;
}

/// Calls `visit(cut)` for each segment of the panel, in order. `inspect_rows` completes the cuts.
template <class Team, class Visitor>
BITSPMV_TASK void for_each_segment(const Team& team, const Pattern& pattern, std::int64_t panel,
                                   int min_room_to_split, const Visitor& visit) {
  const std::int32_t end_row = pattern.panel_end(panel);
  std::int32_t row = pattern.panel_begin(panel);
  std::int64_t entry = pattern.offsets[row];
  for (bool continues = false; row < end_row;) {
    const int most = end_row - row < segment_rows ? end_row - row : segment_rows;
    const int rows = whole_rows(team, pattern, row, most, entry);
    const int whole = rows > 0 ? static_cast<int>(pattern.offsets[row + rows] - entry) : 0;
    const bool splits = rows < most && segment_entries - whole >= min_room_to_split;
    const int entries = splits ? segment_entries : whole;
    visit(SegmentCut{.first_entry = entry,
                     .first_row = row,
                     .rows = rows + (splits ? 1 : 0),
                     .entries = entries,
                     .continues_a_row = continues,
                     .leaves_a_row = splits});
    row += rows;
    entry += entries;
    continues = splits;
  }
}

BITSPMV_TASK inline void inspect_rows(const Pattern& pattern, SegmentCut& cut) {
  std::int32_t lowest = std::numeric_limits<std::int32_t>::max();
  std::int32_t highest = 0;
  bool has_empty_rows = false;
  const std::int64_t cut_end = cut.first_entry + cut.entries;
  std::int64_t begin = cut.first_entry;
  for (int row = 0; row < cut.rows; ++row) {
    const std::int64_t end = std::min(pattern.offsets[cut.first_row + row + 1], cut_end);
    has_empty_rows |= end == begin;
    if (end == begin) continue;
    lowest = std::min(lowest, pattern.column(begin));
    highest = std::max(highest, pattern.column(end - 1));
    begin = end;
  }
  cut.lowest_column = cut.entries > 0 ? lowest : 0;
  cut.is_wide = highest - cut.lowest_column >= narrow_column_span;
  cut.has_empty_rows = has_empty_rows;
}

using SegmentCuts = Counts<SegmentCut>;

template <class Executor>
SegmentCuts cut_panels(Executor& executor, Pattern pattern, const PanelList& list,
                       SegmentStyle style) {
  using Team = TeamOf<Executor, warp_lanes>;
  if (list.empty()) return {};
  SegmentCuts result{.panels = upload_panels(executor, pattern, list)};
  const UploadedPanels& uploaded = result.panels;
  const Panels panels = uploaded.view();
  const Array<PanelCounts> totals = allocate<PanelCounts>(executor, uploaded.size());
  PanelCounts* const of_panels = totals.data();
  executor.template for_each_team<warp_lanes>(uploaded.size(), [=] BITSPMV_TASK(Team team,
                                                                                std::int64_t i) {
    PanelCounts counts{.rows = pattern.panel_end(panels[i]) - pattern.panel_begin(panels[i])};
    for_each_segment(team, pattern, panels[i], style.min_room_to_split, [&](const SegmentCut& cut) {
      counts.entries += cut.entries;
      counts.padding += style.codes(cut) - cut.entries;
      ++counts.blocks;
      counts.shared_blocks += cut.shares_a_row() ? 1 : 0;
    });
    team.once([&] { of_panels[i] = counts; });
  });

  const PrefixSums blocks = prefix_sums(
      executor, uploaded.size(), [=] BITSPMV_TASK(std::int64_t i) { return of_panels[i].blocks; });
  const std::int64_t* const blocks_before = blocks.before.data();
  result.details = allocate<SegmentCut>(executor, blocks.total);
  SegmentCut* const cuts = result.details.data();
  executor.template for_each_team<warp_lanes>(uploaded.size(), [=] BITSPMV_TASK(Team team,
                                                                                std::int64_t i) {
    SegmentCut* next = cuts + blocks_before[i];
    for_each_segment(team, pattern, panels[i], style.min_room_to_split, [&](const SegmentCut& cut) {
      team.once([&] { *next = cut; });
      ++next;
    });
  });

  const std::int64_t panel_count = uploaded.size();
  executor.for_each_long(blocks.total, [=] BITSPMV_TASK(std::int64_t block) {
    inspect_rows(pattern, cuts[block]);
    if (!cuts[block].is_wide) return;
    const std::int64_t i = end_of_prefix(
        0, panel_count, [&](std::int64_t k) { return blocks_before[k + 1] <= block; });
    Executor::add(&of_panels[i].units, 1);
  });
  result.of_panels = download(executor, totals);
  return result;
}

}  // namespace bitspmv::detail
