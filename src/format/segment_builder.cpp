#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "format/builders.hpp"
#include "format/column_cache.hpp"
#include "format/segment_cuts.hpp"
#include "support/parallel.hpp"

namespace bitspmv::detail {
namespace {

constexpr std::int64_t blocks_per_task = 256;

/// With this many, joining them in the blocks takes a GPU longer than a second launch.
constexpr std::int32_t min_deferred_slots = 12'000;

using BlockColumns = std::array<std::int32_t, segment_entries>;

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
  require_room<SegmentCut>(next.back());
  std::vector<SegmentCut> cuts(next.back());
  for_each_cut([&](std::int64_t i, const SegmentCut& cut) { cuts[next[i]++] = cut; });
  return cuts;
}

/// Gives each shared row a tree, and each of its blocks a slot in it.
void assign_slots(std::vector<SegmentCut>& cuts, JoinTrees& trees) {
  const auto lies_inside_a_row = [&](const SegmentCut& cut) {
    return cut.rows == 1 && cut.continues_a_row && cut.leaves_a_row;
  };
  for (std::int64_t first = 0; first < std::ssize(cuts); ++first) {
    if (!cuts[first].leaves_a_row || lies_inside_a_row(cuts[first])) continue;
    std::int64_t last = first + 1;
    while (lies_inside_a_row(cuts[last])) ++last;
    std::int32_t slot = trees.add(cuts[last].first_row, last - first + 1);
    (cuts[first].rows > 1 ? cuts[first].slots.last_row : cuts[first].slots.first_row) = slot++;
    for (std::int64_t i = first + 1; i <= last; ++i) cuts[i].slots.first_row = slot++;
  }
}

/// Where long rows follow one another, puts their blocks in column order. Blocks that run together
/// then read the same part of x, where row after row would each fetch all of it anew.
void interleave_long_rows(std::vector<SegmentCut>& cuts) {
  const auto shares_a_row = [](const SegmentCut& cut) {
    return cut.continues_a_row || cut.leaves_a_row;
  };
  for (auto first = cuts.begin(); first != cuts.end();) {
    first = std::find_if(first, cuts.end(), shares_a_row);
    const auto last = std::find_if_not(first, cuts.end(), shares_a_row);
    std::stable_sort(first, last, [](const SegmentCut& a, const SegmentCut& b) {
      return a.lowest_column < b.lowest_column;
    });
    first = last;
  }
}

/// Bits [shift, shift + 16) of the block's `columns`.
SegmentColumns pack_columns(const BlockColumns& columns, int shift, bool interleaves) {
  SegmentColumns packed;
  for (int entry = 0; entry < segment_entries; ++entry) {
    packed.halves[interleaves ? interleaved_position(entry) : entry] =
        static_cast<std::uint16_t>(columns[entry] >> shift);
  }
  return packed;
}

/// `code_of(column)` for each entry, then zeros.
template <class CodeOf>
BlockColumns code_columns(const Pattern& pattern, const SegmentCut& cut, const CodeOf& code_of) {
  BlockColumns columns{};
  std::transform(pattern.columns + cut.first_entry, pattern.columns + cut.first_entry + cut.entries,
                 columns.begin(), code_of);
  return columns;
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

struct SegmentTotals {
  std::int64_t entries = 0;
  std::int32_t wide_blocks = 0;
  bool any_row_is_empty = false;
};

/// The prefix sums, which go into the blocks' headers.
SegmentTotals fill_headers(const std::vector<SegmentCut>& cuts, bool all_wide,
                           SegmentBlock* blocks) {
  SegmentTotals totals;
  for (const SegmentCut& cut : cuts) {
    const bool is_wide = all_wide || cut.is_wide();
    SegmentBlock& block = *blocks++;
    block = {.fields = SegmentBlock::make_fields(totals.entries, cut.rows),
             .first_row = cut.first_row,
             .base = is_wide ? totals.wide_blocks++ : cut.lowest_column};
    if (is_wide) block.fields |= SegmentBlock::wide;
    if (cut.has_empty_rows) block.fields |= SegmentBlock::empty_rows;
    if (cut.slots.first_row != no_slot) block.fields |= SegmentBlock::shared_first_row;
    if (cut.slots.last_row != no_slot) block.fields |= SegmentBlock::shared_last_row;
    totals.entries += cut.entries;
    totals.any_row_is_empty |= cut.has_empty_rows;
  }
  return totals;
}

}  // namespace

SegmentLayout build_segments(const BuildContext& context, const PanelList& panels) {
  const Pattern& pattern = context.pattern;
  HostArrays& arrays = context.arrays;
  std::vector<SegmentCut> cuts = cut_panels(context, panels);
  JoinTrees trees(SegmentLayout::slot_width);
  if (context.style.shares_rows_by_slots) assign_slots(cuts, trees);
  interleave_long_rows(cuts);
  const std::int64_t count = std::ssize(cuts);
  const CachePlan cache(pattern, cuts, context.style.cache_room, context.threads);
  auto* const blocks = arrays.allocate<SegmentBlock>(count);
  const SegmentTotals totals = fill_headers(cuts, cache.is_used(), blocks);

  auto* const slots = arrays.allocate<SegmentSlots>(trees.joins().empty() ? 0 : count);
  auto* const columns = arrays.allocate<SegmentColumns>(count);
  auto* const high_columns = arrays.allocate<SegmentColumns>(totals.wide_blocks);
  auto* const row_ends = arrays.allocate<SegmentBitmap>(count);
  auto* const occupied = arrays.allocate<SegmentBitmap>(totals.any_row_is_empty ? count : 0);
  void* const codes = context.allocate_codes(totals.entries, count > 0 ? segment_entries : 0);
  for_each_index(count, blocks_per_task, context.threads, [&](std::int64_t i) {
    const SegmentCut& cut = cuts[i];
    const SegmentBlock& block = blocks[i];
    const bool is_wide = block.has(SegmentBlock::wide);
    const std::int32_t base = is_wide ? 0 : block.base;
    const BlockColumns coded =
        cache.is_used() ? code_columns(pattern, cut,
                                       [&range = cache.range_of(i)](std::int32_t c) {
                                         return range.code_of(c);
                                       })
                        : code_columns(pattern, cut, [base](std::int32_t c) { return c - base; });
    columns[i] = pack_columns(coded, 0, context.style.interleaves_columns);
    if (is_wide)
      high_columns[block.base] = pack_columns(coded, 16, context.style.interleaves_columns);
    const RowBitmaps bitmaps = mark_rows(pattern, cut);
    row_ends[i] = bitmaps.ends;
    if (totals.any_row_is_empty) occupied[i] = bitmaps.occupied;
    if (slots != nullptr) slots[i] = cut.slots;
    context.coder.write_run(codes, block.first_value(), cut.first_entry, cut.entries);
  });
  const auto slot_count = static_cast<std::int32_t>(trees.joins().size());
  const bool defers_joins = cache.is_used() || slot_count >= min_deferred_slots;
  return {.block_count = count,
          .blocks = blocks,
          .columns = columns,
          .high_columns = high_columns,
          .row_ends = row_ends,
          .occupied_rows = occupied,
          .slots = slots,
          .codes = codes,
          .joins = context.store_joins(trees, SegmentLayout::slot_width),
          .deferred_slots = defers_joins ? slot_count : 0,
          .cache = cache.store(arrays)};
}

}  // namespace bitspmv::detail
