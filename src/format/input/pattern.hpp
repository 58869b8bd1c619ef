#pragma once

#include <algorithm>
#include <cstdint>

#include "executor/executor.hpp"
#include "executor/indices.hpp"
#include "kernels/common.hpp"

namespace bitspmv::detail {

/// Where a checked matrix has entries: each row sorted and free of duplicates.
struct Pattern {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::int64_t entries = 0;
  Indices offsets{};
  Indices columns{};
  int node_size = 1;  ///< the unknowns of a mesh's node, once the planner has looked for them

  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t column(std::int64_t entry) const {
    return static_cast<std::int32_t>(columns[entry]);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t panels() const {
    return divide_up<std::int64_t>(rows, panel_rows);
  }

  /// The first of a row's entries that is not left of `first_column`.
  [[nodiscard]] BITSPMV_TASK std::int64_t first_from(std::int64_t row,
                                                     std::int64_t first_column) const {
    return end_of_prefix(offsets[row], offsets[row + 1],
                         [&](std::int64_t entry) { return columns[entry] < first_column; });
  }
  [[nodiscard]] BITSPMV_TASK std::int32_t row_of(std::int64_t entry) const {
    return static_cast<std::int32_t>(
        end_of_prefix(0, rows, [&](std::int64_t row) { return offsets[row + 1] <= entry; }));
  }

  /// `row`, or the end of the matrix if that comes first.
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t clamp_row(std::int64_t row) const {
    return static_cast<std::int32_t>(row < rows ? row : rows);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t row_start(std::int64_t row) const {
    return offsets[clamp_row(row)];
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t panel_begin(std::int64_t panel) const {
    return clamp_row(panel * panel_rows);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t panel_end(std::int64_t panel) const {
    return panel_begin(panel + 1);
  }
};

/// Calls the task `visit(entry, line)` for each of `count` entries in lines with those offsets.
template <class Executor, class Visitor>
void for_each_in_lines(Executor& executor, Indices offsets, std::int64_t lines, std::int64_t count,
                       Visitor visit) {
  // Each task takes a few entries, however long the lines are, and finds the first by bisection.
  // A GPU's threads take fewer, so that their accesses lie closer together.
  constexpr std::int64_t share = Executor::is_host ? 32 : 8;
  executor.for_each(divide_up(count, share), [=] BITSPMV_TASK(std::int64_t task) {
    std::int64_t line = 0;
    for (std::int64_t i = task * share; i < (task + 1) * share && i < count; ++i) {
      const auto ends_before = [&](std::int64_t other) { return offsets[other + 1] <= i; };
      constexpr int steps_before_bisecting = 8;
      for (int steps = 0; steps < steps_before_bisecting && ends_before(line); ++steps) ++line;
      if (ends_before(line)) line = end_of_prefix(line, lines, ends_before);
      visit(i, line);
    }
  });
}

}  // namespace bitspmv::detail
