#pragma once

#include <cstdint>

#include "format/strips/strip_index.hpp"
#include "format/strips/tile_costs.hpp"

namespace bitspmv::detail {

/// Writes a tile's values in bit order, from `position`.
template <class Team, class Next>
BITSPMV_TASK void write_tile_values(const Team& team, const CodeWriter& writer,
                                    std::int64_t position, std::uint64_t bitmap, const Next& next) {
  writer.with_write([&](const auto& write) {
    team.each([&](int row) {
      const int count = count_bits(bitmap >> row * tile_side & 0xFF);
      const int above = count_bits(bitmap & ((std::uint64_t{1} << row * tile_side) - 1));
      for (int k = 0; k < count; ++k) write(position + above + k, next[row] - count + k);
    });
  });
}

template <class Executor>
TileLayout build_tiles(const BuildContext<Executor>& context, const StripCounts& counts) {
  const StripIndex<TileStrip> index = index_strips<TileStrip>(context, counts);
  const StripCount* const strips = counts.details.data();
  const PrefixSums entries =
      prefix_sums(context.executor, index.strips,
                  [=] BITSPMV_TASK(std::int64_t i) { return strips[i].entries; });
  auto* const blocks = context.template add_array<TileBlock>(index.blocks());
  auto* const bitmaps = context.template add_array<std::uint64_t>(index.units.total);
  auto* const columns = context.template add_array<std::int32_t>(index.units.total);

  const StripPlaces<TileStrip> places = index.places();
  const std::int64_t* const entries_before = entries.before.data();
  const std::int64_t first_code = context.first_code;
  const Pattern pattern = context.pattern;
  const CodeWriter writer = context.writer;
  context.executor.template for_each_team<tile_side>(
      index.strips, [=] BITSPMV_TASK(TeamOf<Executor, tile_side> team, std::int64_t i) {
        const StripPlace strip = places[i];
        std::int64_t tile = strip.first_unit;
        std::int64_t value = entries_before[i];
        std::int64_t block = 0;
        const auto start_block = [&] {
          team.once([&] {
            blocks[strip.first_block + block] = {
                value, tile, strip.first_row, strip.slot_of(block), strip.units_of(block), 0};
          });
          ++block;
        };
        start_block();
        const auto fill = [&](std::int32_t column, std::uint64_t bitmap, const auto& next) {
          if (tile == strip.first_unit + block * strip.block_units) start_block();
          team.once([&] {
            columns[tile] = column;
            bitmaps[tile] = bitmap;
          });
          write_tile_values(team, writer, first_code + value, bitmap, next);
          value += count_bits(bitmap);
          ++tile;
          return true;
        };
        TileStrip::for_each_unit(team, pattern, strip.first_row, fill);
      });
  return {index.blocks(), index.units.total, entries.total,   blocks,
          bitmaps,        columns,           context.codes(), index.joins};
}

/// Each row has `row_lanes` lanes, which share its entries in a tile.
template <int row_lanes, class Copy>
BITSPMV_TASK void copy_into_strip(const TileLayout& layout, const TileBlock& first,
                                  std::int64_t end_tile, int lane, std::int64_t entry,
                                  const Copy& copy) {
  const int row = lane / row_lanes;
  std::int64_t position = first.first_value;
  for (std::int64_t tile = first.first_tile; tile < end_tile; ++tile) {
    const std::uint64_t bitmap = layout.bitmaps[tile];
    const int count = count_bits(bitmap >> row * tile_side & 0xFF);
    const std::int64_t start =
        position + count_bits(bitmap & ((std::uint64_t{1} << row * tile_side) - 1));
    if constexpr (row_lanes == 1) {
      for (int k = 0; k < count; ++k) copy(start + k, entry + k);
    } else {
      copy.template several<tile_side / row_lanes>([&](int round) {
        const int k = round * row_lanes + lane % row_lanes;
        return k < count ? Move{start + k, entry + k} : Move{};
      });
    }
    entry += count;
    position += count_bits(bitmap);
  }
}

template <class Executor, class Copy>
void copy_into_tiles(Executor& executor, const TileLayout layout, const Pattern rows, Copy copy) {
  constexpr int row_lanes = Executor::is_host ? 1 : warp_lanes / tile_side;
  for_each_strip_lane<tile_side * row_lanes>(
      executor, layout, [=] BITSPMV_TASK(int lane, std::int64_t first, std::int64_t end) {
        const TileBlock block = layout.blocks[first];
        copy_into_strip<row_lanes>(
            layout, block, layout.blocks[end - 1].first_tile + layout.blocks[end - 1].tiles, lane,
            rows.row_start(std::int64_t{block.first_row} + lane / row_lanes), copy);
      });
}

struct Tiles::Builder : StripCounter<TileStrip> {
  template <class Executor>
  static TileLayout build(const BuildContext<Executor>& context, const StripCounts& counts) {
    return build_tiles(context, counts);
  }

  template <class Executor, class Copy>
  static void for_each_source(Executor& executor, const TileLayout& layout, const Pattern& rows,
                              const Copy& copy) {
    copy_into_tiles(executor, layout, rows, copy);
  }
};

}  // namespace bitspmv::detail
