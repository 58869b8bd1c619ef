#pragma once

#include <cstdint>

#include "format/segments/column_cache.hpp"
#include "format/segments/segment_costs.hpp"
#include "format/segments/shared_rows.hpp"
#include "format/segments/windows.hpp"
#include "format/segments/x_reads.hpp"

namespace bitspmv::detail {

/// From this many slots on, a second launch (`join_kernel`) is faster than joining in the blocks.
inline constexpr std::int32_t min_deferred_slots = 12'000;

/// The arrays of a `SegmentLayout`, while they are filled. The bitmaps start as zeros.
struct SegmentArrays {
  SegmentBlock* blocks;
  SegmentColumns* columns;
  SegmentColumns* high_columns;
  const ColumnWindows* windows;
  SegmentBitmap* row_ends;
  SegmentBitmap* occupied_rows;
  SegmentSlots* slots;
  SegmentSource* sources;
};

BITSPMV_TASK inline SegmentBlock header_of(const SegmentCut& cut, std::int64_t first_value,
                                           int steps, bool is_wide, std::int64_t wide_before) {
  SegmentBlock block{.fields = SegmentBlock::make_fields(first_value, steps, cut.rows),
                     .first_row = cut.first_row,
                     .base = is_wide ? static_cast<std::int32_t>(wide_before) : cut.lowest_column};
  if (is_wide) block.fields |= SegmentBlock::wide;
  if (cut.is_windowed) block.fields |= SegmentBlock::windowed;
  if (cut.has_empty_rows) block.fields |= SegmentBlock::empty_rows;
  if (cut.slots.first_row != no_slot) block.fields |= SegmentBlock::shared_first_row;
  if (cut.slots.last_row != no_slot) block.fields |= SegmentBlock::shared_last_row;
  return block;
}

/// The inverse of `SegmentCursor::value_position`. Padding maps past the block's last entry.
BITSPMV_TASK inline int entry_at(int position, int steps) {
  const auto unsigned_position = static_cast<unsigned>(position);
  const auto lane = static_cast<int>(unsigned_position % cpu_segment_lanes);
  return steps > 0 ? lane * steps + static_cast<int>(unsigned_position / cpu_segment_lanes)
                   : position;
}

/// What one block stores for a column. The first member that is not null decides.
struct ColumnCoder {
  const ColumnWindows* windows;
  const std::int64_t* places;  ///< in the CPU's column cache
  const std::int32_t* cached;  ///< the list of a GPU's
  int cached_count;
  std::int32_t base;

  BITSPMV_TASK std::int32_t operator()(std::int32_t column) const {
    if (windows != nullptr) return code_in_windows(*windows, column);
    if (places != nullptr) return ~static_cast<std::int32_t>(places[column]);
    return cached != nullptr ? code_of_column(cached, cached_count, column) : column - base;
  }
};

/// `code_of(column)` for each entry, and zeros elsewhere.
template <class Team>
BITSPMV_TASK void write_columns(const Team& team, const Pattern& pattern, const SegmentCut& cut,
                                int steps, SegmentColumns* low, SegmentColumns* high,
                                const ColumnCoder& code_of) {
  const int used = steps > 0 ? steps * cpu_segment_lanes : cut.entries;
  team.share(segment_entries, [&](int i) {
    const int entry = entry_at(i, steps);
    const std::int32_t code =
        i < used && entry < cut.entries ? code_of(pattern.column(cut.first_entry + entry)) : 0;
    const int position = steps > 0 ? i : interleaved_position(i);
    low->halves[position] = static_cast<std::uint16_t>(code);
    if (high != nullptr) high->halves[position] = static_cast<std::uint16_t>(code >> 16);
  });
}

template <class Team>
BITSPMV_TASK void mark_rows(const Team& team, const Pattern& pattern, const SegmentCut& cut,
                            int steps, SegmentBitmap* ends, SegmentBitmap* occupied) {
  // n / steps = n·reciprocal >> 16, exactly, for every n < 256. It avoids a division for each row.
  constexpr int fraction_bits = 16;
  const int reciprocal = steps > 0 ? divide_up(1 << fraction_bits, steps) : 0;
  team.share(cut.rows, [&](int row) {
    const std::int64_t end = pattern.offsets[cut.first_row + row + 1];
    if (end == pattern.offsets[cut.first_row + row]) return;
    if (occupied != nullptr) team.set_bit(occupied->bytes, row);
    const int last =
        static_cast<int>(std::min<std::int64_t>(end - cut.first_entry, cut.entries)) - 1;
    const int lane = last * reciprocal >> fraction_bits;
    team.set_bit(ends->bytes, steps > 0 ? end_bit_of(lane, last - lane * steps) : last);
  });
}

template <class Executor>
void fill_segments(const BuildContext<Executor>& context, const Array<SegmentCut>& all,
                   ColumnCache cache, const std::int64_t* places, SegmentArrays out) {
  const SegmentCut* const cuts = all.data();
  const bool is_cached = cache.columns != nullptr;
  const SegmentStyle style = segment_style(context.recipe.options.device, context.pattern.entries);
  const PrefixSums values =
      prefix_sums(context.executor, all.size(),
                  [=] BITSPMV_TASK(std::int64_t i) { return style.codes(cuts[i]); });
  PrefixSums wide;
  if (out.high_columns != nullptr && !is_cached) {
    wide = prefix_sums(context.executor, all.size(),
                       [=] BITSPMV_TASK(std::int64_t i) { return cuts[i].is_wide; });
  }
  const std::int64_t* const values_before = values.before.data();
  const std::int64_t* const wide_before = wide.before.data();
  const std::int64_t first_code = context.first_code;
  const Pattern pattern = context.pattern;
  const CodeWriter writer = context.writer;
  context.executor.template for_each_team<warp_lanes>(
      all.size(), [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t i) {
        const SegmentCut cut = cuts[i];
        const int steps = style.steps(cut);
        const bool is_wide = is_cached || cut.is_wide;
        const SegmentBlock block = header_of(cut, values_before[i], steps, is_wide,
                                             is_cached ? i : sum_before(wide_before, i));
        team.once([&] {
          out.blocks[i] = block;
          if (out.slots != nullptr) out.slots[i] = cut.slots;
          if (out.sources != nullptr) out.sources[i] = {cut.first_entry, cut.entries};
        });
        const ColumnCoder coder{
            .windows = cut.is_windowed ? out.windows + i : nullptr,
            .places = places,
            .cached = is_cached ? cache.columns + i / cache.range_blocks * cache.size : nullptr,
            .cached_count = cache.size,
            .base = is_wide ? 0 : block.base};
        write_columns(team, pattern, cut, steps, out.columns + i,
                      is_wide ? out.high_columns + block.base : nullptr, coder);
        mark_rows(team, pattern, cut, steps, out.row_ends + i,
                  cut.has_empty_rows ? out.occupied_rows + i : nullptr);
        writer.with_write([&](const auto& write) {
          team.share(style.codes(cut), [&](int k) {
            const std::int64_t position = first_code + block.first_value() + k;
            const int entry = entry_at(k, steps);
            if (entry < cut.entries) {
              write(position, cut.first_entry + entry);
            } else {
              writer.pad(position);
            }
          });
        });
      });
}

/// Streaming the blocks keeps x in L2. That is a loss where the space goes to a long y instead, and
/// no gain for small codes, which are bound by instructions.
template <class Executor>
bool should_stream(const BuildContext<Executor>& context, bool is_mostly_wide) {
  const BlockedMatrix& matrix = context.matrix;
  const int code_bytes = matrix.codes.form.code_bytes;
  if (code_bytes < min_large_code_bytes && matrix.slabs.size() == 1) return false;
  const int entry_bytes = code_bytes + (is_mostly_wide ? 4 : 2);
  const double cache = context.recipe.room.cache_bytes;
  const double vectors = (1.0 * matrix.rows + matrix.cols) * value_bytes(matrix.codes.type);
  return static_cast<double>(matrix.entries * entry_bytes) > 2 * cache &&
         (is_mostly_wide || vectors < 0.6 * cache);
}

template <class Executor>
SegmentLayout build_segments(const BuildContext<Executor>& context, SegmentCuts counted) {
  Executor& executor = context.executor;
  const PanelCounts total = total_of(counted.of_panels);
  const std::int64_t count = total.blocks;
  SegmentJoins joins;
  if (total.shared_blocks > 0) {
    if (context.shares_rows_by_slots()) joins = assign_slots(context, counted.details);
    counted.details = interleave_long_rows(context, counted.details);
  }
  const bool is_for_cpu = context.recipe.options.device == Device::cpu;
  XReads reads;
  if constexpr (Executor::is_host) {
    if (is_for_cpu) reads = plan_x_reads(context, counted.details, total.entries);
  }
  const ColumnCache cache =
      is_for_cpu ? reads.cache : plan_column_cache(context, counted.details, total.entries);
  const bool is_cached = cache.columns != nullptr;
  const Windowed windowed =
      is_cached ? Windowed{} : add_windows(context, counted.details, total.units);
  const SegmentCut* const cuts = counted.details.data();
  const bool any_row_is_empty =
      executor.sum(count, [=] BITSPMV_TASK(std::int64_t i) { return cuts[i].has_empty_rows; }) > 0;

  BlockedMatrix& matrix = context.matrix;
  const SegmentArrays out{
      .blocks = context.template add_array<SegmentBlock>(count),
      .columns = context.template add_array<SegmentColumns>(count),
      .high_columns = context.template add_array<SegmentColumns>(
          is_cached ? count : total.units - windowed.blocks),
      .windows = windowed.windows,
      .row_ends = matrix.keep(allocate_zeros<SegmentBitmap>(executor, count)),
      .occupied_rows =
          matrix.keep(allocate_zeros<SegmentBitmap>(executor, any_row_is_empty ? count : 0)),
      .slots = context.template add_array<SegmentSlots>(joins.slots > 0 ? count : 0),
      .sources =
          context.template add_array<SegmentSource>(context.updates_without_map() ? count : 0)};
  matrix.plan.windowed_blocks += windowed.blocks;
  fill_segments(context, counted.details, cache, reads.places.data(), out);
  return {.block_count = count,
          .blocks = out.blocks,
          .columns = out.columns,
          .high_columns = out.high_columns,
          .windows = out.windows,
          .row_ends = out.row_ends,
          .occupied_rows = out.occupied_rows,
          .slots = out.slots,
          .codes = context.codes(),
          .joins = joins.joins,
          .deferred_slots = is_cached || joins.slots >= min_deferred_slots ? joins.slots : 0,
          .prefetches_x = reads.prefetches,
          .streams = should_stream(context, 2 * (total.units - windowed.blocks) > count),
          .cache = cache,
          .sources = out.sources};
}

template <class Executor, class Copy>
void copy_into_segments(Executor& executor, const SegmentLayout layout, Copy copy) {
  executor.template for_each_team<warp_lanes>(
      layout.block_count, [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t i) {
        const SegmentBlock block = layout.blocks[i];
        const SegmentSource source = layout.sources[i];
        const int steps = block.steps();
        const int codes = steps > 0 ? steps * cpu_segment_lanes : segment_entries;
        team.each([&](int lane) {
          copy.template several<segment_lane_entries>([&](int round) {
            const int k = round * warp_lanes + lane;
            const int entry = entry_at(k, steps);
            return k < codes && entry < source.entries
                       ? Move{block.first_value() + k, source.first_entry + entry}
                       : Move{};
          });
        });
      });
}

struct Segments::Builder {
  using Detail = SegmentCut;
  static constexpr bool suits_every_panel = true;
  static constexpr bool needs_row_offsets = false;

  static bool suits(const Pattern& /*pattern*/, const CostModel& /*model*/,
                    const Recipe& /*recipe*/) {
    return true;
  }

  template <class Executor>
  static SegmentCuts count(Executor& executor, const Pattern& pattern, const PanelList& panels,
                           Counting /*counting*/, Device device) {
    return cut_panels(executor, pattern, panels, segment_style(device, pattern.entries));
  }

  template <class Executor>
  static SegmentLayout build(const BuildContext<Executor>& context, SegmentCuts counts) {
    return build_segments(context, std::move(counts));
  }

  template <class Executor, class Copy>
  static void for_each_source(Executor& executor, const SegmentLayout& layout,
                              const Pattern& /*rows*/, const Copy& copy) {
    copy_into_segments(executor, layout, copy);
  }
};

}  // namespace bitspmv::detail
