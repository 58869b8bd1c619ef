// Tiles times several vectors: each cell adds to its row's sums.
#pragma once

#include "kernels/cpu/many/round.hpp"

namespace bitspmv::detail::cpu {

template <class Pack, class T>
void sum_tile_rows(const TileLayout& layout, const TileBlock& block, const T* values,
                   const Round<Pack>& round, Pack (&sums)[tile_side]) {
  for (Pack& sum : sums) sum = Pack::broadcast(0);
  for (std::int64_t tile = block.first_tile; tile < block.first_tile + block.tiles; ++tile) {
    const std::int32_t column = layout.columns[tile];
    prefetch_ahead<32 * sizeof(T)>(values);
    for (std::uint64_t cells = layout.bitmaps[tile]; cells != 0; cells &= cells - 1) {
      const auto cell = static_cast<unsigned>(__builtin_ctzll(cells));
      Pack& sum = sums[cell / tile_side];
      sum = sum.add_product(Pack::broadcast(*values++),
                            round.x_for(column + static_cast<int>(cell % tile_side)));
    }
  }
}

template <class Pack, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_tiles_many(const TileLayout& layout, std::int64_t first,
                                         std::int64_t last, const ManyProduct<T>& product) {
  const Decoder<T> decoder(layout.codes, product);
  T room[max_block_tiles * tile_side * tile_side];
  for (std::int64_t index = first; index < last; ++index) {
    const TileBlock block = layout.blocks[index];
    int count = 0;
    for (int i = 0; i < block.tiles; ++i)
      count += __builtin_popcountll(layout.bitmaps[block.first_tile + i]);
    const T* const values = decoder.values(block.first_value, count, room);
    for (int vector = 0; vector < product.vectors; vector += pack_lanes) {
      const Round<Pack> round(product, vector);
      Pack sums[tile_side];
      sum_tile_rows(layout, block, values, round, sums);
      round.finish(block.slot, block.first_row, sums);
    }
    if (block.slot != no_slot)
      join_many(product, layout.joins, tile_side, block.slot, block.first_row);
  }
}

}  // namespace bitspmv::detail::cpu
