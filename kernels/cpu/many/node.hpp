// Node tiles times several vectors: a row of X is loaded once for a whole column of a tile.
#pragma once

#include "kernels/cpu/many/round.hpp"

namespace bitspmv::detail::cpu {

/// rows[i] ← the sums of row i of the block's `node`
template <class Pack, class T>
void sum_node_rows(const NodeLayout& layout, std::int64_t index, int node,
                   const Decoder<T>& decoder, const Round<Pack>& round, Pack* rows) {
  const NodeBlock block = layout.blocks[index];
  const std::int64_t* const starts = layout.first_tiles + index * layout.block_nodes;
  const int size = layout.node_size;
  const Pack zero = Pack::broadcast(0);
  Pack sums[max_node_size] = {zero, zero, zero, zero, zero, zero};
  for (std::int64_t tile = starts[node]; tile < starts[node + 1]; ++tile) {
    const TilePlace place = layout.place_of(tile, starts[0]);
    T room[max_node_size * max_node_size];
    const T* values = decoder.values(block.first_value + place.position(), size * size, room);
    prefetch_ahead<128>(values);
    const int row_step = place.is_mirrored() ? 1 : size;
    const int column_step = place.is_mirrored() ? size : 1;
    const std::uint64_t cells = layout.cells_of(block, tile - starts[0]);
    const bool is_full = cells == all_cells(size);
    for (int j = 0; j < size; ++j, values += column_step) {
      const std::int64_t column = std::int64_t{layout.columns[tile]} + j;
      if (column == round.columns()) break;
      const Pack x = round.x_for(static_cast<std::int32_t>(column));
#pragma GCC unroll 6
      for (int i = 0; i < max_node_size; ++i) {
        if (i == size) break;
        if (is_full || (cells >> (i * size + j) & 1U) != 0)
          sums[i] = sums[i].add_product(Pack::broadcast(values[i * row_step]), x);
      }
    }
  }
#pragma GCC unroll 6
  for (int i = 0; i < max_node_size; ++i) rows[i] = sums[i];
}

template <class Pack, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_nodes_many(const NodeLayout& layout, std::int64_t first,
                                         std::int64_t last, const ManyProduct<T>& product) {
  const Decoder<T> decoder(layout.codes, product);
  for (std::int64_t index = first; index < last; ++index) {
    const NodeBlock block = layout.blocks[index];
    for (int vector = 0; vector < product.vectors; vector += pack_lanes) {
      const Round<Pack> round(product, vector);
      Pack sums[warp_lanes + max_node_size];
      for (int node = 0; node * layout.node_size < block.rows; ++node) {
        sum_node_rows(layout, index, node, decoder, round, sums + node * layout.node_size);
      }
      round.write(block.first_row, block.rows, [&](int row) { return sums[row]; });
    }
  }
}

}  // namespace bitspmv::detail::cpu
