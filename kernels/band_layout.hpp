// Band blocks: the occupied diagonals of a strip of 32 rows.
//
//   a b . . . .      diagonal (column − row)   bitmap, row 0 first   values, padded
//   c d e . . .      −1                        0 1 0 1 …             0 c 0 h …
//   . . f g . .       0                        1 1 1 1 …             a d f i …
//   . . h i . .      +1                        1 1 1 0 …             b e g 0 …
//
// Padding is never multiplied: the bitmap guards both x and the sum.
#pragma once

#include <cstdint>

#include "kernels/common.hpp"

namespace bitspmv::detail {

inline constexpr int band_rows = warp_lanes;

/// A longer strip is split, and its blocks share their rows.
inline constexpr int max_block_diagonals = 64;

struct alignas(8) Diagonal {
  std::int32_t offset;
  std::uint32_t bitmap;
};

struct alignas(16) BandBlock {
  std::uint64_t first_diagonal : 56;  ///< its values start at `band_rows` times this
  std::uint64_t diagonals : 8;
  std::int32_t first_row;
  std::int32_t slot;  ///< `no_slot` if the block owns its rows
};

struct Join;

struct BandLayout {
  static constexpr int slot_width = band_rows;

  std::int64_t block_count;
  const BandBlock* blocks;
  const Diagonal* diagonals;
  const void* codes;
  const Join* joins;

  template <class Visitor>
  void for_each_array(const Visitor& visit) {
    visit(blocks, diagonals, codes, joins);
  }
};

}  // namespace bitspmv::detail
