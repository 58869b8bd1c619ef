// Gives 16-bit columns back to the wide segments whose columns lie in a few clusters.
#pragma once

#include <cstdint>
#include <limits>

#include "format/build_context.hpp"
#include "format/planning/steps.hpp"
#include "format/segments/segment_cuts.hpp"

namespace bitspmv::detail {

/// The base of a window that is not needed. It is beyond every column.
inline constexpr std::int32_t no_window = std::numeric_limits<std::int32_t>::max();

BITSPMV_TASK inline std::int32_t code_in_windows(const ColumnWindows& windows,
                                                 std::int32_t column) {
  int window = 0;
  for (int i = 1; i < ColumnWindows::count; ++i) window += windows.bases[i] <= column ? 1 : 0;
  return window << ColumnWindows::offset_bits | (column - windows.bases[window]);
}

/// Starts each window at the lowest column that the earlier ones miss, which needs the fewest.
/// True if they cover the segment.
template <class Team>
BITSPMV_TASK bool cover_columns(const Team& team, const Pattern& pattern, const SegmentCut& cut,
                                ColumnWindows& windows) {
  typename Team::template PerLane<std::int32_t> columns[segment_lane_entries];
  for (int k = 0; k < segment_lane_entries; ++k) {
    team.each([&](int lane) {
      const int entry = k * warp_lanes + lane;
      columns[k][lane] = entry < cut.entries ? pattern.column(cut.first_entry + entry) : no_window;
    });
  }
  std::int32_t base = cut.lowest_column;
  for (std::int32_t& stored : windows.bases) {
    team.once([&] { stored = base; });
    if (base == no_window) continue;
    base = team.min([&](int lane) {
      std::int32_t lowest = no_window;
      for (const auto& column : columns) {
        const std::int32_t missed =
            column[lane] - base < ColumnWindows::width ? no_window : column[lane];
        lowest = missed < lowest ? missed : lowest;
      }
      return lowest;
    });
  }
  return base == no_window;
}

struct Windowed {
  const ColumnWindows* windows = nullptr;
  std::int64_t blocks = 0;
};

/// Marks the cuts that get windows. `wide` of them are wide.
template <class Executor>
Windowed add_windows(const BuildContext<Executor>& context, const Array<SegmentCut>& all,
                     std::int64_t wide) {
  Executor& executor = context.executor;
  const Pattern pattern = context.pattern;
  const Recipe& recipe = context.recipe;
  const auto saving = [&](std::int64_t blocks) {
    return static_cast<double>(blocks * sizeof(SegmentColumns)) -
           static_cast<double>(all.size() * sizeof(ColumnWindows));
  };
  const ValueForm& form = context.writer.codes.form;
  // With small codes the kernels are bound by instructions, and windows would add some.
  const bool may_pay =
      form.code_bytes >= min_large_code_bytes &&
      steps::windows.pays(gain_from_bytes(cost_model_for(pattern, form, recipe), saving(wide)),
                          wide * segment_entries, recipe);
  if (wide == 0 || !recipe.imposed.windows.value_or(may_pay)) return {};

  SegmentCut* const cuts = all.data();
  Array<ColumnWindows> found = allocate_zeros<ColumnWindows>(executor, all.size());
  const Array<bool> covered = allocate_zeros<bool>(executor, all.size());
  ColumnWindows* const windows = found.data();
  bool* const is_covered = covered.data();
  executor.template for_each_team<warp_lanes>(
      all.size(), [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t i) {
        if (cuts[i].is_wide && cover_columns(team, pattern, cuts[i], windows[i])) {
          team.once([&] { is_covered[i] = true; });
        }
      });
  const std::int64_t blocks =
      executor.sum(all.size(), [=] BITSPMV_TASK(std::int64_t i) { return is_covered[i]; });
  if (blocks == 0 || (!recipe.imposed.windows && saving(blocks) <= 0)) return {};
  executor.for_each(all.size(), [=] BITSPMV_TASK(std::int64_t i) {
    if (!is_covered[i]) return;
    cuts[i].is_windowed = true;
    cuts[i].is_wide = false;
    cuts[i].lowest_column = 0;
  });
  return {context.matrix.keep(std::move(found)), blocks};
}

}  // namespace bitspmv::detail
