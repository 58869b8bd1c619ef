#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/common.hpp"

namespace bitspmv::detail {

/// Where a checked matrix has entries: 0-based, each row sorted and free of duplicates.
struct Pattern {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  const std::int64_t* offsets = nullptr;
  const std::int32_t* columns = nullptr;

  [[nodiscard]] std::int64_t entries() const { return offsets[rows]; }
  [[nodiscard]] std::int64_t panels() const { return divide_up<std::int64_t>(rows, panel_rows); }

  /// `row`, or the end of the matrix if that comes first.
  [[nodiscard]] std::int32_t clamp_row(std::int64_t row) const {
    return static_cast<std::int32_t>(std::min<std::int64_t>(row, rows));
  }
  [[nodiscard]] std::int32_t panel_begin(std::int64_t panel) const {
    return clamp_row(panel * panel_rows);
  }
  [[nodiscard]] std::int32_t panel_end(std::int64_t panel) const { return panel_begin(panel + 1); }
  [[nodiscard]] std::int64_t entries_in(std::int64_t first_row, std::int64_t count) const {
    return offsets[clamp_row(first_row + count)] - offsets[first_row];
  }
};

}  // namespace bitspmv::detail
