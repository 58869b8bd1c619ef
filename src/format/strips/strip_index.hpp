// The prefix sums that tiles and bands share.
#pragma once

#include <cstdint>

#include "format/build_context.hpp"
#include "format/strips/strip_counts.hpp"

namespace bitspmv::detail {

/// Where one strip goes in its kind's arrays. All its blocks but the last have `block_units` units.
struct StripPlace {
  std::int32_t first_row;
  std::int32_t first_slot;
  std::int64_t first_unit;
  std::int64_t units;
  std::int64_t first_block;
  std::int64_t blocks;
  int block_units;

  [[nodiscard]] BITSPMV_TASK std::int32_t slot_of(std::int64_t block) const {
    return first_slot == no_slot ? no_slot : first_slot + static_cast<std::int32_t>(block);
  }
  [[nodiscard]] BITSPMV_TASK int units_of(std::int64_t block) const {
    return block + 1 < blocks ? block_units : static_cast<int>(units - block * block_units);
  }
};

/// What tasks see of a `StripIndex`.
template <class Strip>
struct StripPlaces {
  Panels panels;
  const std::int64_t* units_before;
  const std::int64_t* extra_blocks_before;
  const std::int64_t* slots_before;

  BITSPMV_TASK StripPlace operator[](std::int64_t strip) const {
    constexpr int per_panel = panel_rows / Strip::rows;
    const std::int64_t units = units_before[strip + 1] - units_before[strip];
    const std::int64_t blocks = count_blocks<Strip>(units);
    const bool has_slots = blocks > 1 && slots_before != nullptr;
    return {.first_row = static_cast<std::int32_t>(panels[strip / per_panel] * panel_rows +
                                                   strip % per_panel * Strip::rows),
            .first_slot = has_slots ? static_cast<std::int32_t>(slots_before[strip]) : no_slot,
            .first_unit = units_before[strip],
            .units = units,
            .first_block = strip + sum_before(extra_blocks_before, strip),
            .blocks = blocks,
            .block_units = static_cast<int>(blocks > 1 ? divide_up(units, blocks) : units)};
  }
};

template <class Strip>
struct StripIndex {
  std::int64_t strips = 0;
  Panels panels{};
  PrefixSums units{};
  PrefixSums extra_blocks{};  ///< beyond one for each strip
  PrefixSums slots{};
  const Join* joins = nullptr;

  [[nodiscard]] std::int64_t blocks() const { return strips + extra_blocks.total; }
  [[nodiscard]] StripPlaces<Strip> places() const {
    return {panels, units.before.data(), extra_blocks.before.data(), slots.before.data()};
  }
};

template <class Strip, class Executor>
StripIndex<Strip> index_strips(const BuildContext<Executor>& context, const StripCounts& counts) {
  Executor& executor = context.executor;
  const PanelCounts total = total_of(counts.of_panels);
  const StripCount* const strips = counts.details.data();
  // Only the matrix's last panel can be short, so `details` has no gaps between strips.
  StripIndex<Strip> index{.strips = divide_up<std::int64_t>(total.rows, Strip::rows),
                          .panels = counts.panels.view()};
  index.units = prefix_sums(executor, index.strips,
                            [=] BITSPMV_TASK(std::int64_t i) { return strips[i].units; });
  if (total.shared_blocks == 0) return index;
  index.extra_blocks = prefix_sums(executor, index.strips, [=] BITSPMV_TASK(std::int64_t i) {
    return count_blocks<Strip>(strips[i].units) - 1;
  });
  if (!context.shares_rows_by_slots()) return index;
  index.slots = prefix_sums(executor, index.strips, [=] BITSPMV_TASK(std::int64_t i) {
    return tree_slots(count_blocks<Strip>(strips[i].units), Strip::rows);
  });
  Join* const joins = context.add_joins(index.slots.total, Strip::rows);
  const StripPlaces<Strip> places = index.places();
  executor.for_each(index.strips, [=] BITSPMV_TASK(std::int64_t i) {
    const StripPlace strip = places[i];
    write_tree(joins, strip.first_slot, strip.blocks, Strip::rows, strip.first_row);
  });
  index.joins = joins;
  return index;
}

/// Calls the task `walk(lane, first block, end block)` for each of `width` lanes of each strip.
template <int width, class Executor, class Layout, class Walk>
void for_each_strip_lane(Executor& executor, const Layout layout, Walk walk) {
  executor.template for_each_team<width>(
      layout.block_count, [=] BITSPMV_TASK(TeamOf<Executor, width> team, std::int64_t first) {
        const std::int32_t first_row = layout.blocks[first].first_row;
        if (first > 0 && layout.blocks[first - 1].first_row == first_row) return;
        std::int64_t end = first + 1;
        while (end < layout.block_count && layout.blocks[end].first_row == first_row) ++end;
        team.each([&](int lane) { walk(lane, first, end); });
      });
}

}  // namespace bitspmv::detail
