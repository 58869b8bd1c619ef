#include "format/builders.hpp"
#include "format/strip_index.hpp"

namespace bitspmv::detail {

BandLayout build_bands(const BuildContext& context, const PanelList& panels) {
  const StripIndex<BandStrip> index(context, panels);
  auto* const blocks = context.arrays.allocate<BandBlock>(index.blocks);
  auto* const diagonals = context.arrays.allocate<Diagonal>(index.units);
  void* const codes = context.allocate_codes(index.units * band_rows);

  index.for_each_strip([&](const StripPlace& strip) {
    std::int64_t diagonal = strip.first_unit;
    BandStrip::for_each_unit(
        context.pattern, strip.first_row,
        [&](std::int32_t offset, std::uint32_t bitmap, std::span<const std::int64_t> entries) {
          context.coder.write(codes, diagonal * band_rows, entries);
          diagonals[diagonal++] = {offset, bitmap};
        });
    StripIndex<BandStrip>::for_each_block(
        strip, [&](std::int64_t block, std::int32_t slot, std::int64_t first, int count) {
          blocks[block] = {BandBlock::make_range(first, count), strip.first_row, slot};
        });
  });
  return {index.blocks, index.units, blocks, diagonals, codes, index.joins};
}

}  // namespace bitspmv::detail
