// Band blocks: the occupied diagonals of a strip of 32 rows.
//
//   a b . . . .      diagonal (column − row)   bitmap, row 0 first   values, padded
//   c d e . . .      −1                        0 1 0 1 …             0 c 0 h …
//   . . f g . .       0                        1 1 1 1 …             a d f i …
//   . . h i . .      +1                        1 1 1 0 …             b e g 0 …
//
// Where the bitmap is clear, kernels use 0 for x. Padding is always finite, so it adds nothing.
//
// In a mirrored layout, a diagonal below the main one may store no values. Diagonal −k then reads
// those of diagonal +k, k rows higher, where they lie in two strips:
//
//   strip s − 1, diagonal +3     … . p q r
//   strip s,     diagonal +3               s t u …
//   strip s,     diagonal −3         p q r s t u …      lanes 0 to 2 are `low`, the others `high`
//
// Its blocks may also share one list of diagonals.
#pragma once

#include <cstdint>

#include "bitspmv/options.hpp"
#include "kernels/bits.hpp"
#include "kernels/joins.hpp"

namespace bitspmv::detail {

inline constexpr int band_rows = warp_lanes;

/// A strip with more diagonals is split into several blocks, which share its rows.
inline constexpr int max_block_diagonals = 64;

struct alignas(8) Diagonal {
  std::int32_t offset;
  std::uint32_t bitmap;
};

/// Lane l's code is at `low` + l or `high` + l, counted from the block's first value. The two are
/// equal in a diagonal that has its own values.
struct alignas(8) DiagonalPlace {
  std::int32_t low;
  std::int32_t high;

  static BITSPMV_HOST_DEVICE int low_lanes(std::int32_t offset) {
    return band_rows - (offset & (band_rows - 1));
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t for_lane(std::int32_t offset, int lane) const {
    return lane < low_lanes(offset) ? low : high;
  }
};

struct alignas(16) BandBlock {
  std::int64_t range;  ///< from `make_range`
  std::int32_t first_row;
  std::int32_t slot;  ///< `no_slot` if the block owns its rows

  static BITSPMV_HOST_DEVICE constexpr std::int64_t make_range(std::int64_t first, int count) {
    return first << 8 | count;
  }
  /// Unless the layout is mirrored, the block's values start at `band_rows` times this.
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t first_diagonal() const { return range >> 8; }
  [[nodiscard]] BITSPMV_HOST_DEVICE int diagonals() const { return static_cast<int>(range & 0xFF); }
};

struct BandLayout {
  static constexpr int slot_width = band_rows;

  std::int64_t block_count;
  std::int64_t diagonal_count;
  const BandBlock* blocks;
  const Diagonal* diagonals;
  const void* codes;
  const Join* joins;
  const DiagonalPlace* places = nullptr;       ///< of each diagonal; only if mirrored
  const std::int64_t* first_values = nullptr;  ///< of each block; only if mirrored

  template <class Visitor>
  void for_each_array(const Visitor& visit) {
    visit(blocks, diagonals, codes, joins, places, first_values);
  }

  /// Calls `visit(row, column, position)` for each entry of a block. `position` is in `codes`.
  template <class Visitor>
  BITSPMV_TASK void for_each_entry(std::int64_t index, const Visitor& visit) const {
    const BandBlock block = blocks[index];
    for (int i = 0; i < block.diagonals(); ++i) {
      const std::int64_t unit = block.first_diagonal() + i;
      const Diagonal diagonal = diagonals[unit];
      for (std::uint32_t rows = diagonal.bitmap; rows != 0; rows &= rows - 1) {
        const int lane = lowest_bit(rows);
        const std::int32_t row = block.first_row + lane;
        const std::int64_t first =
            places == nullptr ? unit * band_rows
                              : first_values[index] + places[unit].for_lane(diagonal.offset, lane);
        visit(row, row + diagonal.offset, first + lane);
      }
    }
  }
};

/// kinds.hpp describes the members.
struct Bands {
  using Layout = BandLayout;
  static constexpr const char* name = "bands";
  static constexpr Blocks reported_as = Blocks::band;
  struct Costs;
  struct Builder;
  struct CpuKernels;
  struct GpuKernels;
};

}  // namespace bitspmv::detail
