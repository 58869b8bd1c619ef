// Walks along a strip of rows, for the kinds that are made of strips. A strip's "units" are its
// tiles or its diagonals.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include "format/pattern.hpp"
#include "format/value_coder.hpp"
#include "kernels/band_layout.hpp"
#include "kernels/tile_layout.hpp"

namespace bitspmv::detail {

/// Beyond every column and diagonal.
inline constexpr std::int32_t exhausted = std::numeric_limits<std::int32_t>::max();

/// For each row of a strip, the entries not yet visited.
template <int rows>
struct StripCursor {
  StripCursor(const Pattern& pattern, std::int32_t first_row) : columns(pattern.columns) {
    for (int row = 0; row < rows; ++row) {
      next[row] = pattern.offsets[pattern.clamp_row(std::int64_t{first_row} + row)];
      end[row] = pattern.offsets[pattern.clamp_row(std::int64_t{first_row} + row + 1)];
    }
  }

  /// The next entry's column less `origin`.
  [[nodiscard]] std::int32_t peek(int row, std::int64_t origin = 0) const {
    return next[row] < end[row] ? static_cast<std::int32_t>(columns[next[row]] - origin)
                                : exhausted;
  }

  const std::int32_t* columns;
  std::array<std::int64_t, rows> next;
  std::array<std::int64_t, rows> end;
};

struct TileStrip {
  static constexpr int rows = tile_side;
  static constexpr int max_block_units = max_block_tiles;

  /// Calls `visit(first_column, bitmap, entries)` for each tile, with its entries in bit order.
  template <class Visitor>
  static void for_each_unit(const Pattern& pattern, std::int32_t first_row, const Visitor& visit) {
    StripCursor<rows> cursor(pattern, first_row);
    std::array<std::int64_t, std::size_t{rows} * tile_side> entries;
    // A kernel reads x under the whole tile, so the last tile is moved back into range.
    const std::int32_t last_start = std::max(pattern.cols - tile_side, 0);
    for (;;) {
      std::int32_t lowest = exhausted;
      for (int row = 0; row < rows; ++row) lowest = std::min(lowest, cursor.peek(row));
      if (lowest == exhausted) return;
      const std::int32_t start = std::min(lowest, last_start);
      std::uint64_t bitmap = 0;
      std::size_t count = 0;
      for (int row = 0; row < rows; ++row) {
        for (; cursor.peek(row) < start + tile_side; entries[count++] = cursor.next[row]++) {
          bitmap |= std::uint64_t{1} << (row * tile_side + (cursor.peek(row) - start));
        }
      }
      visit(start, bitmap, std::span<const std::int64_t>(entries.data(), count));
    }
  }
};

struct BandStrip {
  static constexpr int rows = band_rows;
  static constexpr int max_block_units = max_block_diagonals;

  /// Calls `visit(offset, bitmap, entries)` for each diagonal, with an entry or padding for each
  /// row.
  template <class Visitor>
  static void for_each_unit(const Pattern& pattern, std::int32_t first_row, const Visitor& visit) {
    StripCursor<rows> cursor(pattern, first_row);
    const auto next_offset = [&](int row) {
      return cursor.peek(row, std::int64_t{first_row} + row);
    };
    std::array<std::int32_t, rows> offsets;
    for (int row = 0; row < rows; ++row) offsets[row] = next_offset(row);
    std::array<std::int64_t, rows> entries;
    for (;;) {
      std::int32_t lowest = exhausted;
      for (const std::int32_t offset : offsets) lowest = std::min(lowest, offset);
      if (lowest == exhausted) return;
      std::uint32_t bitmap = 0;
      for (int row = 0; row < rows; ++row) {
        entries[row] = ValueCoder::padding;
        if (offsets[row] != lowest) continue;
        bitmap |= 1U << row;
        entries[row] = cursor.next[row]++;
        offsets[row] = next_offset(row);
      }
      visit(lowest, bitmap, std::span<const std::int64_t>(entries));
    }
  }
};

/// An empty strip has a block too, which writes its rows of y.
template <class Strip>
std::int64_t count_blocks(std::int64_t units) {
  return std::max<std::int64_t>(1, divide_up<std::int64_t>(units, Strip::max_block_units));
}

}  // namespace bitspmv::detail
