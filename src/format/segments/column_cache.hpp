// Decides whether a GPU's segments get a column cache, and which columns go into it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "format/build_context.hpp"
#include "format/input/column_keys.hpp"
#include "format/planning/steps.hpp"
#include "format/segments/segment_cuts.hpp"

namespace bitspmv::detail {

// `cached_segment_kernel` streams the matrix about 10% slower than `segment_kernel` and needs
// 32-bit columns, so it is used only if all three of these minima are met.
inline constexpr std::int64_t min_range_blocks = 96;  ///< or filling the cache takes too long
inline constexpr double min_dispersion = 0.58;        ///< below this, L2 keeps up with main memory
inline constexpr double min_saving = 0.2;             ///< loads of x spared, for each entry

/// Bounds the memory and the time that counting takes in a huge matrix.
inline constexpr std::int64_t max_counted_blocks = 4096;

/// How scattered the reads of x are: distinct sectors of x ÷ entries, within sampled windows of
/// `window_blocks` consecutive blocks. A sector is `sector_columns` elements; 1 means no reuse.
template <class Executor>
double dispersion(Executor& executor, Pattern pattern, const Array<SegmentCut>& all,
                  std::int64_t window_blocks, int sector_columns) {
  constexpr std::int64_t sampled_blocks = 388;
  const std::int64_t samples = sampled_blocks / window_blocks;
  const std::int64_t sample_keys = window_blocks * segment_entries;
  const std::int64_t count = samples * sample_keys;
  const SegmentCut* const cuts = all.data();
  const std::int64_t last_start = all.size() - window_blocks;
  const ColumnKeys shape(pattern.cols);
  auto keys = tabulate<std::uint64_t>(executor, count, [=] BITSPMV_TASK(std::int64_t i) {
    const std::int64_t sample = i / sample_keys;
    const SegmentCut& cut = cuts[sample * last_start / samples + i % sample_keys / segment_entries];
    const std::int64_t entry = i % segment_entries;
    return shape.of(sample, entry < cut.entries
                                ? pattern.column(cut.first_entry + entry) / sector_columns
                                : shape.none);
  });
  auto spare = allocate<std::uint64_t>(executor, count);
  executor.sort(keys, spare, count, 0, shape.bits(samples));
  const std::uint64_t* const sorted = keys.data();
  constexpr int sector_shift = 32;  // both counts in one sum
  const std::int64_t counts = executor.sum(count, [=] BITSPMV_TASK(std::int64_t i) {
    if (shape.column(sorted[i]) == shape.none) return std::int64_t{0};
    return 1 + (std::int64_t{i == 0 || sorted[i] != sorted[i - 1]} << sector_shift);
  });
  return static_cast<double>(counts >> sector_shift) /
         std::max<std::uint32_t>(static_cast<std::uint32_t>(counts), 1);
}

/// A range is the blocks of one CTA and its cache. Uses are counted in every `step()`-th block.
struct BlockRanges {
  std::int64_t blocks;
  std::int64_t range_blocks;

  [[nodiscard]] std::int64_t count() const { return divide_up(blocks, range_blocks); }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t step() const {
    return divide_up(range_blocks, max_counted_blocks);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t counted() const {
    return divide_up(range_blocks, step());
  }
};

struct RangeTally {
  std::int64_t columns;  ///< that were chosen
  std::int64_t spared;   ///< loads from x
};

/// Buffers for counting each column's uses by sorting. Ranges go in batches, to bound the memory.
struct UseCounter {
  static constexpr int batches = 12;
  /// Uses ≤ `max_counted_blocks` × `segment_rows` = 2²⁰, since a row has a column at most once.
  static constexpr int use_bits = 21;
  static constexpr std::int64_t most_uses = (1 << use_bits) - 1;

  Array<std::uint64_t> keys;
  Array<std::uint64_t> spare;
  Array<std::int64_t> reused_count;
};

/// Lists in `counter.keys` the columns used twice or more in each of `count` ranges from `first`,
/// and returns their number. Keys sort by (range, `most_uses` − uses, column): most used first.
template <class Executor>
std::int64_t rank_columns(Executor& executor, Pattern pattern, const SegmentCut* cuts,
                          BlockRanges ranges, std::int64_t first, std::int64_t count,
                          UseCounter& counter) {
  const ColumnKeys shape(pattern.cols);
  const std::int64_t counted = ranges.counted();
  const std::int64_t step = ranges.step();
  const std::int64_t size = count * counted * segment_entries;
  std::uint64_t* const keys = counter.keys.data();
  executor.template for_each_team<warp_lanes>(
      count * counted, [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t i) {
        const std::int64_t range = i / counted;
        const std::int64_t block = (first + range) * ranges.range_blocks + i % counted * step;
        const SegmentCut cut = block < ranges.blocks ? cuts[block] : SegmentCut{};
        team.each([&](int lane) {
          for (int k = lane; k < segment_entries; k += warp_lanes) {
            keys[i * segment_entries + k] =
                shape.of(range, k < cut.entries ? pattern.column(cut.first_entry + k) : shape.none);
          }
        });
      });
  executor.sort(counter.keys, counter.spare, size, 0, shape.bits(count));

  const std::uint64_t* const sorted = counter.keys.data();
  std::uint64_t* const reused = counter.spare.data();
  std::int64_t* const reused_count = counter.reused_count.data();
  executor.fill(reused_count, 0, sizeof(std::int64_t));
  executor.for_each(size - 1, [=] BITSPMV_TASK(std::int64_t i) {
    const std::uint64_t key = sorted[i];
    if (sorted[i + 1] != key || (i > 0 && sorted[i - 1] == key) ||
        shape.column(key) == shape.none) {
      return;
    }
    const auto is_same = [&](std::int64_t k) { return k < size && sorted[k] == key; };
    std::int64_t reach = 2;
    while (is_same(i + reach)) reach *= 2;
    const std::int64_t uses = end_of_prefix(i + reach / 2, i + reach, is_same) - i;
    reused[Executor::add(reused_count, 1)] =
        shape.of(shape.group(key) << UseCounter::use_bits | (UseCounter::most_uses - uses),
                 shape.column(key));
  });
  const std::int64_t found = read(executor, reused_count);
  std::swap(counter.keys, counter.spare);
  executor.sort(counter.keys, counter.spare, found, 0, shape.bits(count << UseCounter::use_bits));
  return found;
}

struct ChosenColumns {
  Array<std::uint64_t> keys;  ///< `room` for each range, sorted, with `none` for those not used
  std::vector<RangeTally> tallies;
};

template <class Executor>
ChosenColumns choose_columns(Executor& executor, Pattern pattern, const SegmentCut* cuts,
                             BlockRanges ranges, std::int64_t room) {
  const ColumnKeys shape(pattern.cols);
  const auto batch = divide_up<std::int64_t>(ranges.count(), UseCounter::batches);
  const std::int64_t size =
      std::max(batch * ranges.counted() * segment_entries, ranges.count() * room);
  UseCounter counter{allocate<std::uint64_t>(executor, size),
                     allocate<std::uint64_t>(executor, size), allocate<std::int64_t>(executor, 1)};
  auto all_chosen = allocate<std::uint64_t>(executor, ranges.count() * room);
  const auto all_tallies = allocate_zeros<RangeTally>(executor, ranges.count());
  std::uint64_t* const chosen = all_chosen.data();
  RangeTally* const tallies = all_tallies.data();
  for (std::int64_t first = 0; first < ranges.count(); first += batch) {
    const std::int64_t count = std::min(batch, ranges.count() - first);
    const std::int64_t found = rank_columns(executor, pattern, cuts, ranges, first, count, counter);
    const std::uint64_t* const ranked = counter.keys.data();
    // Each task fills 16 elements of a list, so that there are fewer atomic additions to a tally.
    constexpr std::int64_t share = 16;
    const std::int64_t shares = divide_up(room, share);
    executor.for_each(count * shares, [=] BITSPMV_TASK(std::int64_t i) {
      const std::int64_t range = i / shares;
      const auto range_of = [&](std::int64_t k) {
        return shape.group(ranked[k]) >> UseCounter::use_bits;
      };
      const std::int64_t begin =
          end_of_prefix(0, found, [&](std::int64_t k) { return range_of(k) < range; });
      RangeTally tally{};
      for (std::int64_t place = i % shares * share;
           place < (i % shares + 1) * share && place < room; ++place) {
        const std::int64_t k = begin + place;
        const bool is_used = k < found && range_of(k) == range;
        chosen[(first + range) * room + place] =
            shape.of(first + range, is_used ? shape.column(ranked[k]) : shape.none);
        if (!is_used) continue;
        ++tally.columns;
        tally.spared +=
            UseCounter::most_uses - (shape.group(ranked[k]) & UseCounter::most_uses) - 1;
      }
      Executor::add(&tallies[first + range].columns, tally.columns);
      Executor::add(&tallies[first + range].spared, tally.spared);
    });
  }
  // In column order, so that neighbouring lanes fill the cache from neighbouring parts of x.
  executor.sort(all_chosen, counter.spare, ranges.count() * room, 0, shape.bits(ranges.count()));
  return {std::move(all_chosen), download(executor, all_tallies)};
}

/// ~i if cached[i] is `column`, and otherwise `column`. `cached` is sorted.
BITSPMV_TASK inline std::int32_t code_of_column(const std::int32_t* cached, int size,
                                                std::int32_t column) {
  int place = 0;
  for (int left = size; left > 1; left -= left / 2) {
    if (cached[place + left / 2] <= column) place += left / 2;
  }
  return cached[place] == column ? ~place : column;
}

/// The GPU's column cache, or an empty one if it would not pay.
template <class Executor>
ColumnCache plan_column_cache(const BuildContext<Executor>& context, const Array<SegmentCut>& cuts,
                              std::int64_t entries) {
  Executor& executor = context.executor;
  if (context.recipe.room.column_cache.ranges == 0) return {};
  constexpr int cta_blocks = 4;  // in one CTA of `segment_kernel`
  constexpr int gpu_sector_columns = 4;
  constexpr double usual_gain = 0.002;  // nanoseconds for each entry
  const bool is_imposed = context.recipe.imposed.column_cache.has_value();
  const CacheRoom room =
      context.recipe.imposed.column_cache.value_or(context.recipe.room.column_cache);
  const bool may_pay =
      steps::column_cache.pays(usual_gain * static_cast<double>(entries), entries, context.recipe);
  const BlockRanges ranges{cuts.size(), divide_up<std::int64_t>(cuts.size(), room.ranges)};
  if (!is_imposed && (ranges.range_blocks < min_range_blocks || !may_pay ||
                      dispersion(executor, context.pattern, cuts, cta_blocks, gpu_sector_columns) <
                          min_dispersion)) {
    return {};
  }
  const ChosenColumns chosen =
      choose_columns(executor, context.pattern, cuts.data(), ranges, room.columns);
  std::int64_t size = 1;
  std::int64_t spared = 0;
  for (const RangeTally& tally : chosen.tallies) {
    size = std::max(size, tally.columns);
    spared += tally.spared * ranges.step();
  }
  if (!is_imposed && static_cast<double>(spared) < min_saving * static_cast<double>(entries))
    return {};

  // Shorter lists are filled up with the last column, which keeps them in order.
  const ColumnKeys shape(context.pattern.cols);
  const std::uint64_t* const keys = chosen.keys.data();
  const std::int64_t stride = room.columns;
  auto columns =
      tabulate<std::int32_t>(executor, ranges.count() * size, [=] BITSPMV_TASK(std::int64_t i) {
        return std::min(shape.column(keys[i / size * stride + i % size]), shape.none - 1);
      });
  return {context.matrix.keep(std::move(columns)), static_cast<std::int32_t>(size),
          static_cast<std::int32_t>(ranges.range_blocks)};
}

}  // namespace bitspmv::detail
