#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/band_layout.hpp"
#include "kernels/cpu/accumulate.hpp"

namespace bitspmv::detail::cpu {

template <class Code, class T>
void multiply_block(const BandLayout& layout, std::int64_t index, const ValueTable<T>& table,
                    const Product<T>& product) {
  const BandBlock& block = layout.blocks[index];
  std::array<T, band_rows> sums{};
  const auto first = block.first_diagonal();
  const auto last = first + block.diagonals();
  for (std::int64_t i = first; i < last; ++i) {
    const Diagonal diagonal = layout.diagonals[i];
    const std::int64_t first_column = std::int64_t{block.first_row} + diagonal.offset;
    const auto add_row = [&](int row) {
      sums[row] +=
          value_at<Code>(layout.codes, table, i * band_rows + row) * product.x[first_column + row];
    };
    if (diagonal.bitmap == ~std::uint32_t{0}) {
      // Without a branch, so that the compiler can use vectors.
      for (int row = 0; row < band_rows; ++row) add_row(row);
    } else {
      for (auto rows = diagonal.bitmap; rows != 0; rows &= rows - 1) {
        add_row(std::countr_zero(rows));
      }
    }
  }
  finish_rows(product, layout.joins, block.slot, block.first_row, sums);
}

}  // namespace bitspmv::detail::cpu
