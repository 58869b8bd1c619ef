// Decides whether segments get a column cache, and which columns go into it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "format/build_context.hpp"
#include "format/column_map.hpp"
#include "format/segment_cuts.hpp"

namespace bitspmv::detail {

/// The most used columns of one range of blocks.
class RangeCache {
 public:
  RangeCache() = default;
  RangeCache(const Pattern& pattern, std::span<const SegmentCut> cuts, int room);

  /// ~place for a cached column, and otherwise the column itself.
  [[nodiscard]] std::int32_t code_of(std::int32_t column) const {
    const std::int32_t code = codes_.find(column);
    return code < 0 ? code : column;
  }
  [[nodiscard]] const std::vector<std::int32_t>& columns() const { return columns_; }
  /// The share of the range's loads from x that the cache spares.
  [[nodiscard]] double saving() const { return saving_; }

 private:
  std::vector<std::int32_t> columns_;
  ColumnMap codes_{0};
  double saving_ = 0;
};

class CachePlan {
 public:
  CachePlan(const Pattern& pattern, std::span<const SegmentCut> cuts, CacheRoom room, int threads);

  [[nodiscard]] bool is_used() const { return !ranges_.empty(); }
  [[nodiscard]] const RangeCache& range_of(std::int64_t block) const {
    return ranges_[block / range_blocks_];
  }
  [[nodiscard]] ColumnCache store(HostArrays& arrays) const;

 private:
  std::int64_t range_blocks_ = 0;
  std::vector<RangeCache> ranges_;
};

/// While it lives, GPU matrices built on this thread cache their segments' columns in `room`,
/// whether that pays or not. Tests use it to reach that kernel with small matrices.
class ScopedColumnCache {
 public:
  explicit ScopedColumnCache(CacheRoom room);
  ScopedColumnCache(const ScopedColumnCache&) = delete;
  ScopedColumnCache& operator=(const ScopedColumnCache&) = delete;
  ~ScopedColumnCache();

 private:
  std::optional<CacheRoom> outer_;
};

}  // namespace bitspmv::detail
