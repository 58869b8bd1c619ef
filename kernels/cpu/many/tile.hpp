// Tiles times several vectors: a row's sums stay in registers through one tile.
#pragma once

#include "kernels/cpu/many/round.hpp"

namespace bitspmv::detail::cpu {

/// sum + one row of a tile times X. Advances `values` past that row's cells.
template <class Pack, class T>
Pack add_tile_row(Pack sum, unsigned cells, std::int32_t column, const T*& values,
                  const Round<Pack>& round) {
  if (cells == 0xFF && !round.is_reordered()) {
#pragma GCC unroll 8
    for (int j = 0; j < tile_side; ++j)
      sum = sum.add_product(Pack::broadcast(*values++), round.x_at((column + j) * round.x_step()));
    return sum;
  }
  for (; cells != 0; cells &= cells - 1)
    sum = sum.add_product(Pack::broadcast(*values++), round.x_for(column + __builtin_ctz(cells)));
  return sum;
}

template <class Pack, class T>
void sum_tile_rows(const TileLayout& layout, const TileBlock& block, const T* values,
                   const Round<Pack> round, Pack (&sums)[tile_side]) {
  for (Pack& sum : sums) sum = Pack::broadcast(0);
  for (std::int64_t tile = block.first_tile; tile < block.first_tile + block.tiles; ++tile) {
    const std::int32_t column = layout.columns[tile];
    prefetch_ahead<32 * sizeof(T)>(values);
    Pack* sum = sums;
    for (std::uint64_t cells = layout.bitmaps[tile]; cells != 0; cells >>= tile_side, ++sum)
      *sum = add_tile_row(*sum, cells & 0xFF, column, values, round);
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
    for (int vector = 0; vector < product.vectors; vector += Round<Pack>::lanes) {
      const Round<Pack> round(product, vector);
      Pack sums[tile_side];
      sum_tile_rows(layout, block, values, round, sums);
      round.finish(block.slot, tile_side, block.first_row, 0, sums);
    }
    if (block.slot != no_slot)
      join_many(product, layout.joins, tile_side, block.slot, block.first_row);
  }
}

}  // namespace bitspmv::detail::cpu
