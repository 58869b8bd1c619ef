#include <bit>

#include "format/builders.hpp"
#include "format/strip_index.hpp"

namespace bitspmv::detail {

TileLayout build_tiles(const BuildContext& context, const PanelList& panels) {
  const StripIndex<TileStrip> index(context, panels);
  auto* const blocks = context.arrays.allocate<TileBlock>(index.blocks);
  auto* const bitmaps = context.arrays.allocate<std::uint64_t>(index.units);
  auto* const columns = context.arrays.allocate<std::int32_t>(index.units);
  void* const codes = context.allocate_codes(index.entries, index.units > 0 ? 1 : 0);

  index.for_each_strip([&](const StripPlace& strip) {
    std::int64_t tile = strip.first_unit;
    std::int64_t position = strip.first_entry;
    TileStrip::for_each_unit(
        context.pattern, strip.first_row,
        [&](std::int32_t column, std::uint64_t bitmap, std::span<const std::int64_t> entries) {
          columns[tile] = column;
          bitmaps[tile++] = bitmap;
          context.coder.write(codes, position, entries);
          position += std::ssize(entries);
        });

    std::int64_t first_value = strip.first_entry;
    StripIndex<TileStrip>::for_each_block(
        strip, [&](std::int64_t block, std::int32_t slot, std::int64_t first_tile, int tiles) {
          blocks[block] = {first_value, first_tile, strip.first_row, slot, tiles};
          for (int i = 0; i < tiles; ++i) first_value += std::popcount(bitmaps[first_tile + i]);
        });
  });
  return {index.blocks, index.units, blocks, bitmaps, columns, codes, index.joins};
}

}  // namespace bitspmv::detail
