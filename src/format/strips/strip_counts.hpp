// Counts the tiles or the diagonals of some panels.
#pragma once

#include <cstdint>

#include "bitspmv/options.hpp"
#include "format/planning/cost_model.hpp"
#include "format/planning/panel_counts.hpp"
#include "format/recipe.hpp"
#include "format/strips/strips.hpp"

namespace bitspmv::detail {

struct StripCount {
  std::int64_t entries;
  std::int64_t empty_quads;
  std::uint32_t units;
  std::uint32_t ragged_units;
};

/// `details` has the same number of strips for each panel, even for a short last one.
using StripCounts = Counts<StripCount>;

BITSPMV_TASK inline int empty_quads(std::uint32_t bitmap) {
  bitmap |= bitmap >> 2;
  return count_bits(~(bitmap | bitmap >> 1) & 0x11111111U);
}

/// One team walks a strip, so a row of millions of entries would take longer than all the rest. A
/// strip this long and this thin is better off as segments anyway.
BITSPMV_TASK inline bool is_long_and_thin(const StripCount& count) {
  return count.units >= 1024 && count.entries < 16 * std::int64_t{count.units};
}

template <class Strip, class Team>
BITSPMV_TASK StripCount count_strip(const Team& team, const Pattern& pattern,
                                    std::int32_t first_row, Counting counting) {
  StripCount count{};
  Strip::for_each_unit(team, pattern, first_row, [&](std::int32_t, auto bitmap, const auto&) {
    ++count.units;
    count.entries += count_bits(bitmap);
    if constexpr (Strip::is_padded) {
      count.ragged_units += ~bitmap != 0 ? 1 : 0;
      count.empty_quads += empty_quads(bitmap);
    }
    return counting == Counting::everything || !is_long_and_thin(count);
  });
  return count;
}

template <class Strip>
BITSPMV_TASK void add_strip(PanelCounts& counts, const StripCount& strip, std::int64_t rows) {
  const std::int64_t blocks = count_blocks<Strip>(strip.units);
  const std::int64_t block_units =
      blocks > 1 ? divide_up<std::int64_t>(strip.units, blocks) : strip.units;
  counts.rows += rows;
  counts.entries += strip.entries;
  if (Strip::is_padded) counts.padding += std::int64_t{strip.units} * Strip::rows - strip.entries;
  counts.blocks += blocks;
  counts.shared_blocks += blocks > 1 ? blocks : 0;
  counts.units += strip.units;
  counts.ragged_units += strip.ragged_units;
  counts.empty_quads += strip.empty_quads;
  if (block_units > counts.longest_block) counts.longest_block = block_units;
}

/// If `is_long_and_thin` stops a strip's count, its panel reports too few entries.
template <class Strip, class Executor>
StripCounts count_strips(Executor& executor, Pattern pattern, const PanelList& list,
                         Counting counting) {
  // A sample takes every 17th strip: a prime, so as not to alias with a grid's period.
  const std::int64_t row_step = Strip::rows * (counting == Counting::sample ? 17 : 1);
  const auto per_panel = divide_up<std::int64_t>(panel_rows, row_step);
  StripCounts result{.panels = upload_panels(executor, pattern, list),
                     .details = allocate<StripCount>(executor, std::ssize(list) * per_panel)};
  const Panels panels = result.panels.view();
  StripCount* const strips = result.details.data();
  executor.template for_each_team<Strip::rows>(
      result.details.size(), [=] BITSPMV_TASK(TeamOf<Executor, Strip::rows> team, std::int64_t i) {
        const std::int64_t row = panels[i / per_panel] * panel_rows + i % per_panel * row_step;
        if (row >= pattern.rows) return;
        const StripCount count =
            count_strip<Strip>(team, pattern, static_cast<std::int32_t>(row), counting);
        team.once([&] { strips[i] = count; });
      });

  const Array<PanelCounts> totals = allocate<PanelCounts>(executor, std::ssize(list));
  PanelCounts* const of_panels = totals.data();
  executor.for_each_long(totals.size(), [=] BITSPMV_TASK(std::int64_t i) {
    PanelCounts counts;
    const std::int64_t first_row = pattern.panel_begin(panels[i]);
    const std::int64_t end_row = pattern.panel_end(panels[i]);
    constexpr int batch = 8;  // loads in flight together
    for (std::int64_t first = 0; first_row + first * row_step < end_row; first += batch) {
      StripCount loaded[batch] = {};
      const auto row_of = [&](int k) { return first_row + (first + k) * row_step; };
      for (int k = 0; k < batch; ++k) {
        if (row_of(k) < end_row) loaded[k] = strips[i * per_panel + first + k];
      }
      for (int k = 0; k < batch; ++k) {
        if (row_of(k) >= end_row) continue;
        add_strip<Strip>(counts, loaded[k], pattern.clamp_row(row_of(k) + Strip::rows) - row_of(k));
      }
    }
    of_panels[i] = counts;
  });
  result.of_panels = download(executor, totals);
  return result;
}

/// The part of a `Builder` that the kinds made of strips share.
template <class Strip>
struct StripCounter {
  using Detail = StripCount;
  static constexpr bool suits_every_panel = false;
  static constexpr bool needs_row_offsets = true;

  static bool suits(const Pattern& /*pattern*/, const CostModel& /*model*/,
                    const Recipe& /*recipe*/) {
    return true;
  }

  template <class Executor>
  static StripCounts count(Executor& executor, const Pattern& pattern, const PanelList& panels,
                           Counting counting, Device /*device*/) {
    return count_strips<Strip>(executor, pattern, panels, counting);
  }
};

}  // namespace bitspmv::detail
