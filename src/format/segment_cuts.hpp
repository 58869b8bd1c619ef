// Cuts a panel into segments.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "format/pattern.hpp"
#include "kernels/joins.hpp"
#include "kernels/segment_layout.hpp"

namespace bitspmv::detail {

struct SegmentCut {
  std::int64_t first_entry = 0;
  std::int32_t first_row = 0;
  std::int32_t rows = 0;
  std::int32_t entries = 0;
  std::int32_t lowest_column = std::numeric_limits<std::int32_t>::max();
  std::int32_t highest_column = 0;
  SegmentSlots slots{no_slot, no_slot};
  bool has_empty_rows = false;
  bool continues_a_row = false;  ///< its first row began in the segment before
  bool leaves_a_row = false;     ///< its last row goes on in the next

  [[nodiscard]] bool is_wide() const {
    return highest_column - lowest_column >= narrow_column_span;
  }
};

/// Calls `visit(cut)` for each segment of the panel, in order.
template <class Visitor>
void for_each_segment(const Pattern& pattern, std::int64_t panel, int min_room_to_split,
                      const Visitor& visit) {
  const std::int32_t end_row = pattern.panel_end(panel);
  std::int32_t row = pattern.panel_begin(panel);
  std::int64_t entry = pattern.offsets[row];
  while (row < end_row) {
    SegmentCut cut{
        .first_entry = entry, .first_row = row, .continues_a_row = entry > pattern.offsets[row]};
    while (row < end_row && cut.rows < segment_rows && !cut.leaves_a_row) {
      const std::int64_t left = pattern.offsets[row + 1] - entry;
      const int room = segment_entries - cut.entries;
      if (left > room && room < min_room_to_split) break;
      const auto taken = static_cast<int>(std::min<std::int64_t>(left, room));
      if (taken > 0) {
        cut.lowest_column = std::min(cut.lowest_column, pattern.columns[entry]);
        cut.highest_column = std::max(cut.highest_column, pattern.columns[entry + taken - 1]);
      }
      cut.has_empty_rows |= left == 0;
      cut.leaves_a_row = left > room;
      cut.entries += taken;
      ++cut.rows;
      entry += taken;
      if (!cut.leaves_a_row) ++row;
    }
    if (cut.entries == 0) cut.lowest_column = 0;
    visit(cut);
  }
}

}  // namespace bitspmv::detail
