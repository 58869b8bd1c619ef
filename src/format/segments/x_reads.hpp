// How the CPU's segments read an x that is too large for a core's caches: from a packed copy, with
// prefetches, or just as it is.
#pragma once

#include <bit>
#include <cstdint>

#include "format/segments/column_cache.hpp"

namespace bitspmv::detail {

struct XReads {
  ColumnCache cache{};
  Array<std::int64_t> places{};  ///< in the cache, of each column that is used
  bool prefetches = false;
};

/// The CPU's column cache: a product first packs the elements that are used, the most used first.
/// In a power-law graph nearly all reads then fall on a small part of that copy. Empty unless an
/// eighth of the columns have `min_top_share` of the uses.
template <class Executor>
XReads pack_columns(const BuildContext<Executor>& context, const Array<SegmentCut>& all,
                    std::int64_t entries, double min_top_share) {
  Executor& executor = context.executor;
  const Pattern pattern = context.pattern;
  const SegmentCut* const cuts = all.data();
  XReads packed{.places = allocate_zeros<std::int64_t>(executor, pattern.cols)};
  std::int64_t* const uses = packed.places.data();
  executor.for_each_long(all.size(), [=] BITSPMV_TASK(std::int64_t i) {
    for (int k = 0; k < cuts[i].entries; ++k)
      Executor::add(uses + pattern.column(cuts[i].first_entry + k), 1);
  });

  // Sort only by ⌊log₂ uses⌋: each class stays in column order, so packing sweeps x a few times.
  constexpr int classes = 64;
  const ColumnKeys shape(pattern.cols);
  auto keys =
      tabulate<std::uint64_t>(executor, pattern.cols, [=] BITSPMV_TASK(std::int64_t column) {
        return shape.of(std::countl_zero(static_cast<std::uint64_t>(uses[column])) - 1, column);
      });
  auto spare = allocate<std::uint64_t>(executor, pattern.cols);
  executor.sort(keys, spare, pattern.cols, shape.column_bits, shape.bits(classes));
  spare = {};
  const std::uint64_t* const ranked = keys.data();
  const std::int64_t top_uses = executor.sum(
      pattern.cols / 8, [=] BITSPMV_TASK(std::int64_t i) { return uses[shape.column(ranked[i])]; });
  if (static_cast<double>(top_uses) < min_top_share * static_cast<double>(entries)) return {};

  const std::int64_t used = executor.sum(
      pattern.cols, [=] BITSPMV_TASK(std::int64_t column) { return uses[column] > 0; });
  std::int64_t* const places = uses;
  auto columns = tabulate<std::int32_t>(executor, used, [=] BITSPMV_TASK(std::int64_t place) {
    places[shape.column(ranked[place])] = place;
    return shape.column(ranked[place]);
  });
  packed.cache = {context.matrix.keep(std::move(columns)), static_cast<std::int32_t>(used),
                  static_cast<std::int32_t>(all.size())};
  return packed;
}

template <class Executor>
XReads plan_x_reads(const BuildContext<Executor>& context, const Array<SegmentCut>& cuts,
                    std::int64_t entries) {
  // The copy is scratch, which an atomic matrix has none of.
  const bool may_pack = context.shares_rows_by_slots() && entries > 0;
  if (context.recipe.imposed.column_cache) {
    return may_pack ? pack_columns(context, cuts, entries, 0) : XReads{.prefetches = true};
  }
  constexpr std::int64_t cached_x_bytes = 2 << 20;
  constexpr std::int64_t cached_entries = 2 << 20;
  constexpr int line_bytes = 64;
  const std::int64_t cols = context.pattern.cols;
  const int element_bytes = value_bytes(context.recipe.type);
  if (cols * element_bytes < cached_x_bytes || entries < cached_entries) return {};

  // A well-ordered mesh reads under 0.1 lines of x for each entry, and a shuffled graph over 0.8.
  const double lines =
      dispersion(context.executor, context.pattern, cuts, 32, line_bytes / element_bytes);
  constexpr double usual_gain = 0.5;  // nanoseconds for each entry
  if (may_pack && lines >= 0.6 && entries >= 6 * cols &&
      steps::column_cache.pays(usual_gain * static_cast<double>(entries), entries,
                               context.recipe)) {
    XReads packed = pack_columns(context, cuts, entries, 0.6);
    if (packed.cache.columns != nullptr) return packed;
  }
  // Prefetches cost about 15%. They pay where misses are common, but too far apart for the core to
  // overlap them: at 0.2 to 0.6 lines an entry, or fewer if entries ≤ 4·cols, as in road maps.
  return {.prefetches = lines < 0.6 && (lines >= 0.2 || entries <= 4 * cols)};
}

}  // namespace bitspmv::detail
