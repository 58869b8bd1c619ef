// Node tiles times several vectors: a row of X is loaded once for a whole column of a tile.
#pragma once

#include "kernels/cpu/many/round.hpp"

namespace bitspmv::detail::cpu {

/// sums[i] += values[i·row_step]·x, except where bit size·i of `gaps` is set
template <int size, class Pack, class T>
void add_column(Pack (&sums)[size], const T* values, int row_step, std::uint64_t gaps,
                const Pack& x) {
  const auto add = [&](int i) {
    sums[i] = sums[i].add_product(Pack::broadcast(values[i * row_step]), x);
  };
  if (gaps == 0) [[likely]] {
#pragma GCC unroll 6
    for (int i = 0; i < size; ++i) add(i);
    return;
  }
#pragma GCC unroll 6
  for (int i = 0; i < size; ++i) {
    if ((gaps >> i * size & 1U) == 0) add(i);
  }
}

/// Adds one tile of any sort: mirrored, with gaps, or reaching past X's last row.
template <int size, class Pack, class T>
void add_any_tile(Pack (&sums)[size], const NodeLayout& layout, const NodeBlock& block,
                  std::int64_t tile, std::int64_t first_tile, const Decoder<T>& decoder,
                  const Round<Pack>& round) {
  const TilePlace place = layout.places != nullptr
                              ? layout.places[tile]
                              : TilePlace::of((tile - first_tile) * size * size, false);
  T room[size * size];
  const T* values = decoder.values(block.first_value + place.position(), size * size, room);
  prefetch_ahead<size * size * sizeof(T)>(values);
  const int row_step = place.is_mirrored() ? 1 : size;
  const std::int32_t column = layout.columns[tile];
  const int columns = std::min(size, round.columns() - column);
  const std::uint64_t gaps = all_cells(size) & ~layout.cells_of(block, tile - first_tile);
  for (int j = 0; j < columns; ++j, values += size + 1 - row_step) {
    const std::int64_t offset = round.offset_for(column + j);
    const Pack x = round.x_at(offset);
    round.prefetch_next_round(offset);
    add_column(sums, values, row_step, gaps >> j, x);
  }
}

/// Adds a tile that is full and stored by rows, for an X in the stored order.
template <int size, class Pack, class T>
void add_full_tile(Pack (&sums)[size], const T* values, std::int32_t column,
                   const Round<Pack>& round) {
  prefetch_ahead<size * size * sizeof(T)>(values);
  std::int64_t offset = column * round.x_step();
#pragma GCC unroll 3
  for (int j = 0; j < size; ++j, offset += round.x_step()) {
    round.prefetch_next_round(offset);
    add_column(sums, values + j, size, 0, round.x_at(offset));
  }
}

/// rows[r] ← the sums of the block's row r
template <int size, class Pack, class T>
BITSPMV_FLATTEN void sum_node_rows(const NodeLayout& layout, std::int64_t index,
                                   const Decoder<T>& decoder, const Round<Pack> round, Pack* rows) {
  const NodeBlock block = layout.blocks[index];
  const std::int64_t* const starts = layout.first_tiles + index * layout.block_nodes;
  const bool has_full_tiles =
      layout.places == nullptr && block.first_bitmap == no_bitmaps && !round.is_reordered();
  const T* full = has_full_tiles ? decoder.in_place(block.first_value) : nullptr;
  for (int node = 0; node * size < block.rows; ++node, rows += size) {
    Pack sums[size];
#pragma GCC unroll 6
    for (int i = 0; i < size; ++i) sums[i] = Pack::broadcast(0);
    if (full != nullptr) {
      for (std::int64_t tile = starts[node]; tile < starts[node + 1]; ++tile, full += size * size)
        add_full_tile(sums, full, layout.columns[tile], round);
    } else {
      for (std::int64_t tile = starts[node]; tile < starts[node + 1]; ++tile)
        add_any_tile(sums, layout, block, tile, starts[0], decoder, round);
    }
#pragma GCC unroll 6
    for (int i = 0; i < size; ++i) rows[i] = sums[i];
  }
}

template <class Pack, class T = typename Pack::Element>
void multiply_nodes_many(const NodeLayout& layout, std::int64_t first, std::int64_t last,
                         const ManyProduct<T>& product) {
  static_assert(min_node_size == 2 && max_node_size == 6);
  static constexpr std::array of_sizes{&sum_node_rows<2, Pack, T>, &sum_node_rows<3, Pack, T>,
                                       &sum_node_rows<4, Pack, T>, &sum_node_rows<5, Pack, T>,
                                       &sum_node_rows<6, Pack, T>};
  const Decoder<T> decoder(layout.codes, product);
  for (std::int64_t index = first; index < last; ++index) {
    const NodeBlock block = layout.blocks[index];
    for (int vector = 0; vector < product.vectors; vector += Round<Pack>::lanes) {
      const Round<Pack> round(product, vector);
      Pack sums[warp_lanes];
      of_sizes[layout.node_size - min_node_size](layout, index, decoder, round, sums);
      round.write(block.first_row, block.rows, [&](int row) -> const Pack& { return sums[row]; });
    }
  }
}

}  // namespace bitspmv::detail::cpu
