// Tiles: each of a strip's 8 rows sums in one pack, with a lane for each column of a tile.
#pragma once

#include "kernels/cpu/codes.hpp"
#include "kernels/cpu/many/tile.hpp"
#include "kernels/cpu/write.hpp"

namespace bitspmv::detail::cpu {

template <class Pack, class Codec, class T>
Pack sum_cell_by_cell(const TileLayout& layout, const TileBlock& block, const ValueTable<T>& table,
                      const T* x) {
  T sums[tile_side] = {};
  std::int64_t position = block.first_value;
  for (std::int64_t tile = block.first_tile; tile < block.first_tile + block.tiles; ++tile) {
    const T* const tile_x = x + layout.columns[tile];
    for (std::uint64_t cells = layout.bitmaps[tile]; cells != 0; cells &= cells - 1) {
      const auto cell = static_cast<unsigned>(__builtin_ctzll(cells));
      sums[cell / tile_side] +=
          value_at<Codec>(layout.codes, table, position++) * tile_x[cell % tile_side];
    }
  }
  return Pack::load(sums);
}

/// With `is_uniform`, `values` holds 8 copies of the one value, and every row reuses them.
template <class Pack, bool is_uniform, class T>
Pack sum_row_by_row(const TileLayout& layout, const TileBlock& block, const T* values, const T* x) {
  const Pack zero = Pack::broadcast(0);
  Pack rows[tile_side] = {zero, zero, zero, zero, zero, zero, zero, zero};
  for (std::int64_t tile = block.first_tile; tile < block.first_tile + block.tiles; ++tile) {
    const Pack tile_x = Pack::load(x + layout.columns[tile]);
    const std::uint64_t cells = layout.bitmaps[tile];
#pragma GCC unroll 8
    for (int row = 0; row < tile_side; ++row) {
      // Enough prefetches for a half-full tile's values; the hardware prefetcher does the rest.
      if (!is_uniform && row % (16 / sizeof(T)) == 0) prefetch_ahead<1>(values);
      const T* uniform = values;
      rows[row] = rows[row].add_cells(is_uniform ? uniform : values, tile_x,
                                      cells >> row * tile_side & 0xFF);
    }
  }
  return Pack::sum_each(rows);
}

template <class Pack, class Codec, class T>
Pack sum_tiles(const TileLayout& layout, const TileBlock& block, const ValueTable<T>& table,
               const T* x) {
  if constexpr (std::is_same_v<Codec, FullCodec<T>>) {
    return sum_row_by_row<Pack, false>(layout, block,
                                       static_cast<const T*>(layout.codes) + block.first_value, x);
  } else {
    // Decode the whole block first: unaligned loads straight after stores defeat store forwarding.
    T decoded[max_block_tiles * tile_side * tile_side + 2 * pack_lanes];
    // Aligned packs stay within one group of a local table.
    const int early =
        has_local_tables<Codec> ? static_cast<int>(block.first_value % pack_lanes) : 0;
    const std::int64_t first = block.first_value - early;
    int count = early;
    if constexpr (code_bytes<Codec> != 0) {
      for (int i = 0; i < block.tiles; ++i)
        count += __builtin_popcountll(layout.bitmaps[block.first_tile + i]);
    }
    const Values<Pack, Codec> values{static_cast<const CodeOf<Codec>*>(layout.codes), table};
    for (int i = 0; i <= count; i += pack_lanes) {
      values.template prefetch<pack_lanes>(first + i);
      values[first + i].store(decoded + i);
    }
    return sum_row_by_row<Pack, code_bytes<Codec> == 0>(layout, block, decoded + early, x);
  }
}

template <class Pack, class Codec, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_tiles(const TileLayout& layout, std::int64_t first, std::int64_t last,
                                    const ValueTable<T>& table, const Operands<T>& product) {
  const RowWriter<Pack> writer(product);
  for (std::int64_t index = first; index < last; ++index) {
    const TileBlock block = layout.blocks[index];
    Pack sums[1];
    if (!Pack::expands || product.cols < tile_side) {
      sums[0] = sum_cell_by_cell<Pack, Codec>(layout, block, table, product.x);
    } else if constexpr (Pack::expands) {
      sums[0] = sum_tiles<Pack, Codec>(layout, block, table, product.x);
    }
    finish_strip(writer, product, index, layout.joins, block.slot, block.first_row, sums);
  }
}

}  // namespace bitspmv::detail::cpu

struct bitspmv::detail::Tiles::CpuKernels {
  template <class Pack, class Codec>
  static constexpr auto multiply = &cpu::multiply_tiles<Pack, Codec>;
  template <class Pack>
  static constexpr auto multiply_many = &cpu::multiply_tiles_many<Pack>;
  template <class T, class Codec>
  static constexpr auto scatter = &cpu::scatter_tiles<T, Codec>;
};
