// The layouts' sizes, so that boundary cases follow them when they are retuned.
#pragma once

#include <cstdint>

#include "bitspmv/options.hpp"
#include "kernels/band_layout.hpp"
#include "kernels/joins.hpp"
#include "kernels/segment_layout.hpp"
#include "kernels/tile_layout.hpp"

namespace bitspmv::test {

using detail::band_rows;
using detail::panel_rows;
using detail::segment_entries;
using detail::segment_rows;
using detail::tile_side;
using detail::warp_lanes;

/// The most neighbouring entries of one row that a block holds.
constexpr std::int64_t block_width(Blocks kind) {
  if (kind == Blocks::tile) return detail::max_block_tiles * tile_side;
  return kind == Blocks::band ? detail::max_block_diagonals : segment_entries;
}

/// The most blocks that meet in one join.
constexpr std::int64_t fan_in(Blocks kind) {
  if (kind == Blocks::tile) return detail::join_fan_in(detail::TileLayout::slot_width);
  if (kind == Blocks::band) return detail::join_fan_in(detail::BandLayout::slot_width);
  return detail::join_fan_in(detail::SegmentLayout::slot_width);
}

}  // namespace bitspmv::test
