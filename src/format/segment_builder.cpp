#include <algorithm>
#include <numeric>
#include <vector>

#include "format/builders.hpp"
#include "format/segment_cuts.hpp"
#include "support/parallel.hpp"

namespace bitspmv::detail {
namespace {

constexpr std::int64_t blocks_per_task = 256;

std::vector<SegmentCut> cut_panels(const BuildContext& context, const PanelList& panels) {
  const auto for_each_cut = [&](const auto& visit) {
    for_each_index(std::ssize(panels), 1, context.threads, [&](std::int64_t i) {
      for_each_segment(context.pattern, panels[i], context.style.min_room_to_split,
                       [&](const SegmentCut& cut) { visit(i, cut); });
    });
  };
  std::vector<std::int64_t> next(panels.size() + 1);
  for_each_cut([&](std::int64_t i, const SegmentCut&) { ++next[i + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<SegmentCut> cuts(next.back());
  for_each_cut([&](std::int64_t i, const SegmentCut& cut) { cuts[next[i]++] = cut; });
  return cuts;
}

/// Gives each shared row a tree, and each of its blocks a slot in it.
void assign_slots(const std::vector<SegmentCut>& cuts, SegmentBlock* blocks, SegmentSlots* slots,
                  JoinTrees& trees) {
  const auto lies_inside_a_row = [&](const SegmentCut& cut) {
    return cut.rows == 1 && cut.continues_a_row && cut.leaves_a_row;
  };
  std::fill_n(slots, cuts.size(), SegmentSlots{no_slot, no_slot});
  for (std::int64_t first = 0; first < std::ssize(cuts); ++first) {
    if (!cuts[first].leaves_a_row || lies_inside_a_row(cuts[first])) continue;
    std::int64_t last = first + 1;
    while (lies_inside_a_row(cuts[last])) ++last;
    std::int32_t slot = trees.add(last - first + 1);
    for (std::int64_t i = first; i <= last; ++i) {
      if (i == first && cuts[i].rows > 1) {
        blocks[i].fields |= SegmentBlock::shared_last_row;
        slots[i].last_row = slot++;
      } else {
        blocks[i].fields |= SegmentBlock::shared_first_row;
        slots[i].first_row = slot++;
      }
    }
  }
}

/// Bits [shift, shift + 16) of each column's distance from `base`.
SegmentColumns pack_columns(const BuildContext& context, const SegmentCut& cut, std::int32_t base,
                            int shift) {
  const std::int32_t* const columns = context.pattern.columns + cut.first_entry;
  SegmentColumns packed{};
  for (int entry = 0; entry < cut.entries; ++entry) {
    const int position = context.style.interleaves_columns ? interleaved_position(entry) : entry;
    packed.halves[position] = static_cast<std::uint16_t>((columns[entry] - base) >> shift);
  }
  return packed;
}

struct RowBitmaps {
  SegmentBitmap ends{};
  SegmentBitmap occupied{};
};

RowBitmaps mark_rows(const Pattern& pattern, const SegmentCut& cut) {
  const auto set = [](SegmentBitmap& bitmap, std::int64_t bit) {
    bitmap.bytes[bit / 8] |= 1U << bit % 8;
  };
  RowBitmaps bitmaps;
  const std::int64_t* const offsets = pattern.offsets + cut.first_row;
  for (int row = 0; row < cut.rows; ++row) {
    if (offsets[row + 1] == offsets[row]) continue;
    set(bitmaps.occupied, row);
    set(bitmaps.ends, std::min<std::int64_t>(offsets[row + 1] - cut.first_entry, cut.entries) - 1);
  }
  return bitmaps;
}

}  // namespace

SegmentLayout build_segments(const BuildContext& context, const PanelList& panels) {
  const std::vector<SegmentCut> cuts = cut_panels(context, panels);
  const std::int64_t count = std::ssize(cuts);
  auto* const blocks = context.arrays.allocate<SegmentBlock>(count);
  std::int64_t entries = 0;
  std::int32_t wide_blocks = 0;
  bool any_row_is_empty = false;
  bool any_row_is_shared = false;
  for (std::int64_t i = 0; i < count; ++i) {
    const SegmentCut& cut = cuts[i];
    blocks[i] = {.fields = SegmentBlock::make_fields(entries, cut.rows),
                 .first_row = cut.first_row,
                 .base = cut.is_wide() ? wide_blocks++ : cut.lowest_column};
    if (cut.is_wide()) blocks[i].fields |= SegmentBlock::wide;
    if (cut.has_empty_rows) blocks[i].fields |= SegmentBlock::empty_rows;
    entries += cut.entries;
    any_row_is_empty |= cut.has_empty_rows;
    any_row_is_shared |= cut.leaves_a_row && context.style.shares_rows_by_slots;
  }

  JoinTrees trees(SegmentLayout::slot_width);
  auto* const slots = context.arrays.allocate<SegmentSlots>(any_row_is_shared ? count : 0);
  if (any_row_is_shared) assign_slots(cuts, blocks, slots, trees);

  auto* const columns = context.arrays.allocate<SegmentColumns>(count);
  auto* const high_columns = context.arrays.allocate<SegmentColumns>(wide_blocks);
  auto* const row_ends = context.arrays.allocate<SegmentBitmap>(count);
  auto* const occupied = context.arrays.allocate<SegmentBitmap>(any_row_is_empty ? count : 0);
  void* const codes = context.allocate_codes(entries, count > 0 ? segment_entries : 0);
  for_each_index(count, blocks_per_task, context.threads, [&](std::int64_t i) {
    const SegmentCut& cut = cuts[i];
    columns[i] = pack_columns(context, cut, cut.is_wide() ? 0 : cut.lowest_column, 0);
    if (cut.is_wide()) high_columns[blocks[i].base] = pack_columns(context, cut, 0, 16);
    const RowBitmaps bitmaps = mark_rows(context.pattern, cut);
    row_ends[i] = bitmaps.ends;
    if (any_row_is_empty) occupied[i] = bitmaps.occupied;
    context.coder.write_run(codes, blocks[i].first_value(), cut.first_entry, cut.entries);
  });
  return {count,        blocks,   columns,
          high_columns, row_ends, occupied,
          slots,        codes,    context.store_joins(trees, SegmentLayout::slot_width)};
}

}  // namespace bitspmv::detail
