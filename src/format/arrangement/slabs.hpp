// Cuts a matrix into slabs of equally many columns. Each keeps the matrix's shape.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "format/arrangement/reordering.hpp"

namespace bitspmv::detail {

template <class Executor>
std::vector<SortedCsr> cut_into_slabs(Executor& executor, const Pattern pattern,
                                      const EntrySources given, int count) {
  const auto width = divide_up<std::int64_t>(pattern.cols, count);
  const auto all_ends = allocate<std::int64_t>(executor, pattern.rows);
  std::int64_t* const ends = all_ends.data();
  std::vector<SortedCsr> slabs(count);
  for (int i = 0; i < count; ++i) {
    PrefixSums lengths = prefix_sums(executor, pattern.rows, [=] BITSPMV_TASK(std::int64_t row) {
      const std::int64_t begin = i == 0 ? pattern.offsets[row] : ends[row];
      ends[row] = pattern.first_from(row, (i + 1) * width);
      return ends[row] - begin;
    });
    SortedCsr& slab = slabs[i];
    slab.order = allocate_indices(executor, lengths.total, given.is_wide);
    slab.own_offsets = std::move(lengths.before);
    slab.own_columns = allocate<std::int32_t>(executor, lengths.total);
    const std::int64_t* const offsets = slab.own_offsets.data();
    std::int32_t* const columns = slab.own_columns.data();
    const IndexWriter sources = slab.order.writer();
    slab.pattern = {pattern.rows, pattern.cols, lengths.total, {offsets, true}, {columns, false}};
    for_each_in_lines(executor, slab.pattern.offsets, pattern.rows, lengths.total,
                      [=] BITSPMV_TASK(std::int64_t entry, std::int64_t row) {
                        const std::int64_t original = ends[row] - (offsets[row + 1] - entry);
                        columns[entry] = pattern.column(original);
                        sources.set(entry, given[original]);
                      });
  }
  return slabs;
}

}  // namespace bitspmv::detail
