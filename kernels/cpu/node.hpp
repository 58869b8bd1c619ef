// Node tiles: a node's b sums stay in registers. Its tiles are too narrow for packs, and need no
// gather, so scalar code keeps up with memory.
#pragma once

#include "kernels/cpu/codes.hpp"
#include "kernels/cpu/many/node.hpp"
#include "kernels/cpu/write.hpp"

namespace bitspmv::detail::cpu {

/// sums += tile·x, where cell (i, j) is `codes[i·row_step + j·column_step]`.
template <class Pack, class Codec, int row_step, int column_step, int size, class T>
void add_tile(T (&sums)[size], const CodeOf<Codec>* codes, const ValueTable<T>& table, const T* x) {
#pragma GCC unroll 6
  for (int i = 0; i < size; ++i) {
    T sum = Codec::decode(table, codes[i * row_step]) * x[0];
#pragma GCC unroll 6
    for (int j = 1; j < size; ++j) {
      sum += Codec::decode(table, codes[i * row_step + j * column_step]) * x[j];
    }
    sums[i] += sum;
  }
}

/// Writes a block's sums, gaps included, to `rows`. False if a tile reaches past x's `cols`.
template <class Pack, class Codec, int size, class T>
BITSPMV_FLATTEN bool sum_nodes(const NodeLayout& layout, std::int64_t index,
                               const ValueTable<T>& table, const T* x, std::int32_t cols, T* rows) {
  constexpr int nodes = block_nodes_for(size);
  const std::int64_t* const starts = layout.first_tiles + index * nodes;
  const auto* const codes =
      static_cast<const CodeOf<Codec>*>(layout.codes) + layout.blocks[index].first_value;
  const std::int64_t first = starts[0];
  for (int node = 0; node < nodes; ++node, rows += size) {
    const std::int64_t end = starts[node + 1];
    if (end > starts[node] && layout.columns[end - 1] > cols - size) return false;
    T sums[size] = {};
    for (std::int64_t tile = starts[node]; tile < end; ++tile) {
      const TilePlace place = layout.places != nullptr
                                  ? layout.places[tile]
                                  : TilePlace::of((tile - first) * size * size, false);
      const CodeOf<Codec>* const values = codes + place.position();
      const T* const tile_x = x + layout.columns[tile];
      if (place.is_mirrored()) {
        add_tile<Pack, Codec, 1, size>(sums, values, table, tile_x);
      } else {
        prefetch_ahead<size * size * code_bytes<Codec>>(values);
        add_tile<Pack, Codec, size, 1>(sums, values, table, tile_x);
      }
    }
#pragma GCC unroll 6
    for (int i = 0; i < size; ++i) rows[i] = sums[i];
  }
  return true;
}

/// False if the block must be summed entry by entry. So are all blocks with small codes, with which
/// the planner never chooses node tiles.
template <class Pack, class Codec, class T>
bool sum_whole_tiles(const NodeLayout& layout, std::int64_t index, const ValueTable<T>& table,
                     const Operands<T>& product, T (&rows)[warp_lanes]) {
  if constexpr (has_large_codes<Codec>) {
    static_assert(min_node_size == 2 && max_node_size == 6);
    static constexpr std::array of_sizes{
        &sum_nodes<Pack, Codec, 2, T>, &sum_nodes<Pack, Codec, 3, T>, &sum_nodes<Pack, Codec, 4, T>,
        &sum_nodes<Pack, Codec, 5, T>, &sum_nodes<Pack, Codec, 6, T>};
    const NodeBlock& block = layout.blocks[index];
    return of_sizes[layout.node_size - min_node_size](layout, index, table, product.x, product.cols,
                                                      rows) &&
           (block.first_bitmap == no_bitmaps || std::none_of(rows, rows + block.rows, is_nan<T>));
  } else {
    return false;
  }
}

template <class Pack, class Codec, class T = typename Pack::Element>
void multiply_nodes(const NodeLayout& layout, std::int64_t first, std::int64_t last,
                    const ValueTable<T>& table, const Operands<T>& product) {
  const RowWriter<Pack> writer(product);
  for (std::int64_t index = first; index < last; ++index) {
    const NodeBlock& block = layout.blocks[index];
    T rows[warp_lanes];
    if (!sum_whole_tiles<Pack, Codec>(layout, index, table, product, rows)) {
      std::fill_n(rows, block.rows, T{0});
      layout.for_each_entry(
          index, [&](std::int32_t row, std::int32_t column, std::int64_t position) {
            rows[row - block.first_row] +=
                value_at<Codec>(layout.codes, table, position) * product.x[column];
          });
    }
    if (writer.is_plain()) {
      for (int row = 0; row < block.rows; ++row) writer.write_one(block.first_row + row, rows[row]);
    } else {
      write_rows(product, block.first_row, rows, block.rows, index);
    }
  }
}

}  // namespace bitspmv::detail::cpu

struct bitspmv::detail::Nodes::CpuKernels {
  template <class Pack, class Codec>
  static constexpr auto multiply = &cpu::multiply_nodes<Pack, Codec>;
  template <class Pack>
  static constexpr auto multiply_many = &cpu::multiply_nodes_many<Pack>;
  template <class T, class Codec>
  static constexpr auto scatter = &cpu::scatter_entries<NodeLayout, T, Codec>;
};
