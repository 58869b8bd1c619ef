// The count and prefix-sum steps that tiles and bands share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "format/build_context.hpp"
#include "format/strips.hpp"
#include "support/parallel.hpp"

namespace bitspmv::detail {

/// Where one strip goes in its kind's arrays.
struct StripPlace {
  std::int32_t first_row = 0;
  std::int32_t first_slot = no_slot;
  std::int64_t units = 0;
  std::int64_t first_unit = 0;
  std::int64_t first_block = 0;
  std::int64_t first_entry = 0;

  [[nodiscard]] std::int32_t slot_of(std::int64_t block) const {
    return first_slot == no_slot ? no_slot : first_slot + static_cast<std::int32_t>(block);
  }
};

template <class Strip>
class StripIndex {
 public:
  StripIndex(const BuildContext& context, const PanelList& panels) : threads_(context.threads) {
    const Pattern& pattern = context.pattern;
    const std::int64_t most = std::ssize(panels) * (panel_rows / Strip::rows);
    require_room<StripPlace>(most);
    strips_.reserve(most);
    for (const std::int64_t panel : panels) {
      for (std::int64_t row = pattern.panel_begin(panel); row < pattern.panel_end(panel);
           row += Strip::rows) {
        strips_.push_back({.first_row = static_cast<std::int32_t>(row)});
      }
    }
    for_each_index(std::ssize(strips_), grain(), threads_, [&](std::int64_t i) {
      StripPlace& strip = strips_[i];
      Strip::for_each_unit(pattern, strip.first_row, [&](auto&&...) { ++strip.units; });
    });
    JoinTrees trees(Strip::rows);
    for (StripPlace& strip : strips_) {
      strip.first_slot =
          context.add_slots(trees, strip.first_row, count_blocks<Strip>(strip.units));
      strip.first_unit = units;
      strip.first_block = blocks;
      strip.first_entry = entries;
      units += strip.units;
      blocks += count_blocks<Strip>(strip.units);
      entries += pattern.entries_in(strip.first_row, Strip::rows);
    }
    joins = context.store_joins(trees, Strip::rows);
  }

  /// Calls `fill(strip)` for every strip, in parallel.
  template <class Fill>
  void for_each_strip(const Fill& fill) const {
    for_each_index(std::ssize(strips_), grain(), threads_,
                   [&](std::int64_t i) { fill(strips_[i]); });
  }

  /// Calls `visit(block, slot, first_unit, units)` for a strip's blocks, which are of even size.
  template <class Visitor>
  static void for_each_block(const StripPlace& strip, const Visitor& visit) {
    const std::int64_t count = count_blocks<Strip>(strip.units);
    const std::int64_t size = divide_up(strip.units, count);
    for (std::int64_t i = 0; i < count; ++i) {
      visit(strip.first_block + i, strip.slot_of(i), strip.first_unit + i * size,
            static_cast<int>(std::min(size, strip.units - i * size)));
    }
  }

  std::int64_t units = 0;
  std::int64_t blocks = 0;
  std::int64_t entries = 0;
  const Join* joins = nullptr;

 private:
  static constexpr std::int64_t grain() { return 256 / Strip::rows; }

  int threads_;
  std::vector<StripPlace> strips_;
};

}  // namespace bitspmv::detail
