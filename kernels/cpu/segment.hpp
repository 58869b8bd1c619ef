#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/cpu/accumulate.hpp"
#include "kernels/segment_layout.hpp"

namespace bitspmv::detail::cpu {

/// Bits [64·word, 64·word + 64) of a bitmap. Compilers turn the loop into one load.
inline std::uint64_t bitmap_word(const SegmentBitmap& bitmap, int word) {
  std::uint64_t bits = 0;
  for (int i = 0; i < 8; ++i) bits |= std::uint64_t{bitmap.bytes[word * 8 + i]} << (8 * i);
  return bits;
}

/// Leaves the sum of the block's k-th occupied row in `sums[k]`. `x_of(entry)` gathers from x.
template <class Code, class T, class Gather>
void sum_rows(const SegmentLayout& layout, std::int64_t index, const ValueTable<T>& table,
              const Gather& x_of, T* sums) {
  const auto first_value = layout.blocks[index].first_value();
  const auto product_of = [&](int entry) {
    return value_at<Code>(layout.codes, table, first_value + entry) * x_of(entry);
  };
  int entry = 0;
  for (int word = 0; word < segment_entries / 64; ++word) {
    for (auto ends = bitmap_word(layout.row_ends[index], word); ends != 0; ends &= ends - 1) {
      const int last = word * 64 + std::countr_zero(ends);
      // Two sums, so that a long row does not wait for each addition in turn.
      T even = 0;
      T odd = 0;
      for (; entry < last; entry += 2) {
        even += product_of(entry);
        odd += product_of(entry + 1);
      }
      if (entry == last) even += product_of(entry++);
      *sums++ = even + odd;
    }
  }
}

template <class T>
void write_rows(const SegmentLayout& layout, std::int64_t index, const T* sums,
                const Product<T>& product) {
  const SegmentBlock block = layout.blocks[index];
  const int owned_end = block.rows() - static_cast<int>(block.has(SegmentBlock::shared_last_row));
  int row = 0;
  if (block.has(SegmentBlock::shared_first_row)) {
    finish_rows(product, layout.joins, layout.slots[index].first_row, block.first_row + row++,
                std::array{*sums++});
  }
  for (; row < owned_end; ++row) {
    const bool is_occupied = !block.has(SegmentBlock::empty_rows) ||
                             (layout.occupied_rows[index].bytes[row / 8] >> row % 8 & 1) != 0;
    write_row(product, block.first_row + row, is_occupied ? *sums++ : T{0});
  }
  if (block.has(SegmentBlock::shared_last_row)) {
    finish_rows(product, layout.joins, layout.slots[index].last_row, block.first_row + row,
                std::array{*sums});
  }
}

template <class Code, class T>
void multiply_block(const SegmentLayout& layout, std::int64_t index, const ValueTable<T>& table,
                    const Product<T>& product) {
  const SegmentBlock& block = layout.blocks[index];
  const std::uint16_t* const low = layout.columns[index].halves;
  T sums[segment_rows];
  if (block.has(SegmentBlock::wide)) {
    const std::uint16_t* const high = layout.high_columns[block.base].halves;
    const auto x_of = [&](int entry) { return product.x[high[entry] << 16 | low[entry]]; };
    sum_rows<Code>(layout, index, table, x_of, sums);
  } else {
    const T* const x = product.x + block.base;
    sum_rows<Code>(
        layout, index, table, [&](int entry) { return x[low[entry]]; }, sums);
  }
  write_rows(layout, index, sums, product);
}

}  // namespace bitspmv::detail::cpu
