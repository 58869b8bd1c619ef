#include "format/column_cache.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/parallel.hpp"

namespace bitspmv::detail {
namespace {

// The cached kernel streams the matrix about a tenth slower than the plain one and needs 32-bit
// columns, so it must have much to gain. All three conditions must hold.
constexpr std::int64_t min_range_blocks = 96;  ///< or filling the cache takes too much of the time
constexpr double min_scatter = 0.58;           ///< below this, L2 keeps up with main memory
constexpr double min_saving = 0.2;

/// Bounds the memory and the time that counting takes in a huge matrix.
constexpr std::int64_t max_counted_blocks = 4096;

thread_local std::optional<CacheRoom> imposed_room;

std::span<const std::int32_t> columns_of(const Pattern& pattern, const SegmentCut& cut) {
  return {pattern.columns + cut.first_entry, static_cast<std::size_t>(cut.entries)};
}

/// The 32-byte sectors of x that one CTA of the plain kernel touches, for each entry, on a sample.
double scatter(const Pattern& pattern, std::span<const SegmentCut> cuts) {
  constexpr std::size_t cta_blocks = 4;
  constexpr std::size_t samples = 97;
  constexpr int sector_columns = 4;
  std::int64_t sectors = 0;
  std::int64_t entries = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    ColumnMap seen(cta_blocks * segment_entries);
    const std::size_t first = sample * (cuts.size() - cta_blocks) / samples;
    for (const SegmentCut& cut : cuts.subspan(first, cta_blocks)) {
      entries += cut.entries;
      for (const std::int32_t column : columns_of(pattern, cut)) {
        if (seen[column / sector_columns]++ == 0) ++sectors;
      }
    }
  }
  return static_cast<double>(sectors) / static_cast<double>(std::max<std::int64_t>(entries, 1));
}

}  // namespace

RangeCache::RangeCache(const Pattern& pattern, std::span<const SegmentCut> cuts, int room) {
  const auto step = divide_up<std::int64_t>(std::ssize(cuts), max_counted_blocks);
  ColumnMap uses(divide_up<std::int64_t>(std::ssize(cuts), step) * segment_entries);
  std::int64_t entries = 1;
  for (std::int64_t i = 0; i < std::ssize(cuts); i += step) {
    entries += cuts[i].entries;
    for (const std::int32_t column : columns_of(pattern, cuts[i])) ++uses[column];
  }

  std::vector<ColumnMap::Item> reused;
  std::copy_if(uses.items().begin(), uses.items().end(), std::back_inserter(reused),
               [](const ColumnMap::Item& item) { return item.number > 1; });
  if (std::ssize(reused) > room) {
    std::nth_element(reused.begin(), reused.begin() + room, reused.end(), [](auto a, auto b) {
      return std::pair(-a.number, a.column) < std::pair(-b.number, b.column);
    });
    reused.resize(room);
  }
  std::int64_t spared = 0;
  for (const ColumnMap::Item& item : reused) {
    columns_.push_back(item.column);
    spared += item.number - 1;
  }
  saving_ = static_cast<double>(spared) / static_cast<double>(entries);

  // In order, so that neighbouring lanes fill the cache from neighbouring parts of x.
  std::sort(columns_.begin(), columns_.end());
  codes_ = ColumnMap(columns_.size());
  for (std::int32_t place = 0; place < std::ssize(columns_); ++place)
    codes_[columns_[place]] = ~place;
}

CachePlan::CachePlan(const Pattern& pattern, std::span<const SegmentCut> cuts, CacheRoom room,
                     int threads) {
  if (room.ranges == 0 || cuts.empty()) return;
  const bool is_imposed = imposed_room.has_value();
  room = imposed_room.value_or(room);
  range_blocks_ = divide_up<std::int64_t>(std::ssize(cuts), room.ranges);
  if (!is_imposed && (range_blocks_ < min_range_blocks || scatter(pattern, cuts) < min_scatter)) {
    return;
  }
  ranges_.resize(divide_up<std::int64_t>(std::ssize(cuts), range_blocks_));
  for_each_index(std::ssize(ranges_), 1, threads, [&](std::int64_t range) {
    const auto rest = cuts.subspan(range * range_blocks_);
    ranges_[range] = {pattern, rest.first(std::min<std::size_t>(rest.size(), range_blocks_)),
                      room.columns};
  });
  double saving = 0;
  for (const RangeCache& range : ranges_) saving += range.saving();
  if (!is_imposed && saving < min_saving * static_cast<double>(ranges_.size())) ranges_.clear();
}

ColumnCache CachePlan::store(HostArrays& arrays) const {
  if (!is_used()) return {};
  // Shorter lists are filled up with column 0.
  std::size_t size = 1;
  for (const RangeCache& range : ranges_) size = std::max(size, range.columns().size());
  std::vector<std::int32_t> columns;
  for (const RangeCache& range : ranges_) {
    columns.insert(columns.end(), range.columns().begin(), range.columns().end());
    columns.resize(columns.size() + size - range.columns().size());
  }
  return {arrays.copy(columns), static_cast<std::int32_t>(size),
          static_cast<std::int32_t>(range_blocks_)};
}

ScopedColumnCache::ScopedColumnCache(CacheRoom room) : outer_(std::exchange(imposed_room, room)) {}

ScopedColumnCache::~ScopedColumnCache() { imposed_room = outer_; }

}  // namespace bitspmv::detail
