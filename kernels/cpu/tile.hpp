#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/cpu/accumulate.hpp"
#include "kernels/tile_layout.hpp"

namespace bitspmv::detail::cpu {

template <class Code, class T>
void multiply_block(const TileLayout& layout, std::int64_t index, const ValueTable<T>& table,
                    const Product<T>& product) {
  const TileBlock& block = layout.blocks[index];
  std::array<T, tile_side> sums{};
  std::int64_t position = block.first_value;
  for (std::int64_t tile = block.first_tile; tile < block.first_tile + block.tiles; ++tile) {
    const T* const x = product.x + layout.columns[tile];
    for (std::uint64_t cells = layout.bitmaps[tile]; cells != 0; cells &= cells - 1) {
      const auto cell = static_cast<unsigned>(std::countr_zero(cells));
      sums[cell / tile_side] +=
          value_at<Code>(layout.codes, table, position++) * x[cell % tile_side];
    }
  }
  finish_rows(product, layout.joins, block.slot, block.first_row, sums);
}

}  // namespace bitspmv::detail::cpu
