// Reads the arrays that say where a segment's entries are.
#pragma once

#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

/// Decodes a block's columns to 32 bits: indices into x, or with a column cache into `packed_x`.
template <class Pack>
void widen_columns(const SegmentLayout& layout, std::int64_t index,
                   std::uint32_t* __restrict columns) {
  const SegmentBlock block = layout.blocks[index];
  const std::uint16_t* const low = layout.columns[index].halves;
  if (block.has(SegmentBlock::windowed)) {
    prefetch_ahead<1, 8 * sizeof(ColumnWindows)>(layout.windows + index);
    return Pack::decode_windows(layout.windows[index], low, columns);
  }
  if (!block.has(SegmentBlock::wide)) {
    for (int i = 0; i < segment_entries; ++i) columns[i] = block.base + low[i];
    return;
  }
  const std::uint16_t* const high = layout.high_columns[block.base].halves;
  prefetch_ahead<sizeof(SegmentColumns)>(high);
  for (int i = 0; i < segment_entries; ++i) {
    const auto code = static_cast<std::int32_t>(std::uint32_t{high[i]} << 16 | low[i]);
    columns[i] = code ^ code >> 31;
  }
}

template <class Pack>
void prefetch_index(const SegmentLayout& layout, std::int64_t index, const SegmentBlock& block) {
  constexpr int near = 256;  // for the arrays that have a few bytes for each block
  prefetch_ahead<sizeof(SegmentColumns)>(layout.columns + index);
  prefetch_ahead<1, near>(layout.blocks + index);
  prefetch_ahead<1, near>(layout.row_ends + index);
  if (block.has(SegmentBlock::empty_rows)) prefetch_ahead<1, near>(layout.occupied_rows + index);
  if (layout.slots != nullptr) prefetch_ahead<1, near>(layout.slots + index);
}

/// In an ordered mesh, the elements of x that no block has read yet lie just past this block's
/// highest column, and each row reaches about one more of them.
template <class Pack, class T>
void prefetch_new_x(const SegmentLayout& layout, std::int64_t index, const SegmentBlock& block,
                    const T* x) {
  std::uint16_t top = 0;
  for (const std::uint16_t code : layout.columns[index].halves) top = std::max(top, code);
  const std::int32_t highest =
      block.has(SegmentBlock::windowed) ? layout.windows[index].column_of(top) : block.base + top;
  constexpr int most_rows = 64;
  for (int i = 0; i < std::min(block.rows(), most_rows); i += line_elements<T>) {
    prefetch_ahead<1, x_prefetch_distance>(x + highest, i * sizeof(T));
  }
}

}  // namespace bitspmv::detail::cpu
