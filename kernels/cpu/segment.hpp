// Segments: each lane of a pack runs through an eighth of the block, and starts again where a row
// ends. No branch depends on the lengths of the rows.
#pragma once

#include "kernels/cpu/codes.hpp"
#include "kernels/cpu/many/segment.hpp"
#include "kernels/cpu/segment_index.hpp"
#include "kernels/cpu/write.hpp"

namespace bitspmv::detail::cpu {

/// A running sum for each entry. `at[zero]` is 0, the sum of an empty row. From `at[unused]` come 8
/// dummies, which take the carries of lanes that have no row end.
template <class Pack>
struct RunningSums {
  static constexpr int zero = segment_entries;
  static constexpr int unused = zero + pack_lanes;

  alignas(64) typename Pack::Element at[unused + pack_lanes];
};

/// Stores each lane's running sum, which restarts after a row end, at every step. Returns the sums
/// since the last row ends. Prefetches x[next_columns[i]], unless passed the literal `nullptr`.
template <class Pack, class Codec, class Column, class NextColumns>
Pack run_lanes(const SegmentBlock& block, const SegmentBitmap& row_ends,
               const Values<Pack, Codec>& values, const Column* columns, NextColumns next_columns,
               const typename Pack::Element* x, RunningSums<Pack>& running) {
  typename Pack::RowEnds ends(row_ends);
  Pack sums = Pack::broadcast(0);
  const std::int64_t first = block.first_value();
  const std::int64_t count = block.steps() * pack_lanes;
#pragma GCC unroll 2
  for (std::int64_t i = 0; i < count; i += pack_lanes) {
    values.template prefetch<pack_lanes>(first + i);
    if constexpr (!std::is_null_pointer_v<NextColumns>) {
#pragma GCC unroll 8
      for (int lane = 0; lane < pack_lanes; ++lane) __builtin_prefetch(x + next_columns[i + lane]);
    }
    sums = sums.add_product(values[first + i], Pack::gather(x, columns + i));
    sums.store(running.at + i);
    sums = ends.restart(sums);
  }
  return sums;
}

/// Adds to each lane's first row end what the lanes before it have of that row.
template <class Pack>
void carry_across_lanes(const Pack& open, const SegmentBitmap& row_ends,
                        RunningSums<Pack>& running) {
  using T = typename Pack::Element;
  T tails[pack_lanes];
  open.store(tails);
  T carry = tails[0];
#pragma GCC unroll 8
  for (int lane = 1; lane < pack_lanes; ++lane) {
    // A lane with no row end gets step 33, so its carry goes to a dummy at `unused`, branch-free.
    const std::uint32_t ends = ends_of_lane(row_ends, lane);
    const int step = __builtin_clzll(std::uint64_t{ends} << 32 | 1U << 30);
    running.at[step * pack_lanes + lane] += carry;
    carry = tails[lane] + Pack::zero_unless(ends == 0, carry);
  }
}

/// Row r's sum is `sums[positions[r]]`, for the `count` rows from `first_row`.
template <class Pack, class Position, class T>
void write_picked(const RowWriter<Pack>& writer, std::int64_t first_row, int count, const T* sums,
                  const Position* positions) {
  if (count < pack_lanes) {
#pragma GCC unroll 8
    for (int row = 0; row < count; ++row) writer.write_one(first_row + row, sums[positions[row]]);
    return;
  }
  // The last pack may overlap the one before, so compute it before that one overwrites y.
  const int last = count - pack_lanes;
  const Pack last_results = writer.result(first_row + last, Pack::gather(sums, positions + last));
  for (int row = 0; row < last; row += pack_lanes) {
    prefetch_ahead<1>(writer.y() + first_row + row);
    writer.store(first_row + row,
                 writer.result(first_row + row, Pack::gather(sums, positions + row)));
  }
  writer.store(first_row + last, last_results);
}

template <class Pack, class Position, class T>
void finish_segment(const SegmentLayout& layout, std::int64_t index, const SegmentBlock& block,
                    const RunningSums<Pack>& running, const Position* positions,
                    const RowWriter<Pack>& writer, const Operands<T>& product) {
  const int begin = block.has(SegmentBlock::shared_first_row) ? 1 : 0;
  const int end = block.rows() - (block.has(SegmentBlock::shared_last_row) ? 1 : 0);
  if (writer.is_plain()) {
    write_picked(writer, block.first_row + begin, end - begin, running.at, positions + begin);
  } else {
    T sums[segment_rows];
    for (int row = begin; row < end; ++row) sums[row] = running.at[positions[row]];
    write_fused<Pack>(product, block.first_row + begin, sums + begin, end - begin, index);
  }
  if (begin > 0) {
    join_rows<1>(product, layout.joins, layout.slots[index].first_row, block.first_row,
                 running.at + positions[0]);
  }
  if (end < block.rows()) {
    join_rows<1>(product, layout.joins, layout.slots[index].last_row, block.first_row + end,
                 running.at + positions[end]);
  }
}

template <class Pack, class Codec, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_segments(const SegmentLayout& layout, std::int64_t first,
                                       std::int64_t last, const ValueTable<T>& table,
                                       const Operands<T>& product) {
  const Values<Pack, Codec> values{static_cast<const CodeOf<Codec>*>(layout.codes), table};
  const RowWriter<Pack> writer(product);
  const T* const x = layout.cache.columns != nullptr ? product.packed_x : product.x;
  RunningSums<Pack> running;
  Pack::broadcast(0).store(running.at + running.zero);
  Pack::broadcast(0).store(running.at + running.unused);
  alignas(64) std::uint32_t columns[2][segment_entries];  // of even blocks, and of odd ones
  if (layout.prefetches_x && first < last) widen_columns<Pack>(layout, first, columns[first % 2]);
  for (std::int64_t index = first; index < last; ++index) {
    const SegmentBlock block = layout.blocks[index];
    const SegmentBitmap& row_ends = layout.row_ends[index];
    prefetch_index<Pack>(layout, index, block);
    if (prefetches_ordered_x<Pack>(product) && !layout.prefetches_x &&
        !block.has(SegmentBlock::wide))
      prefetch_new_x<Pack>(layout, index, block, x);
    RowEndList positions;
    list_row_ends(row_ends, positions);

    Pack open;
    if (layout.prefetches_x) {
      std::uint32_t* const next = columns[(index + 1) % 2];
      widen_columns<Pack>(layout, std::min(index + 1, last - 1), next);
      open = run_lanes(block, row_ends, values, columns[index % 2], next, x, running);
    } else if (block.has(SegmentBlock::wide) || block.has(SegmentBlock::windowed)) {
      widen_columns<Pack>(layout, index, columns[0]);
      open = run_lanes(block, row_ends, values, columns[0], nullptr, x, running);
    } else {
      open = run_lanes(block, row_ends, values, layout.columns[index].halves, nullptr,
                       x + block.base, running);
    }
    carry_across_lanes(open, row_ends, running);

    if (block.has(SegmentBlock::empty_rows)) {
      std::uint16_t spread[segment_rows];
      spread_over_rows(positions, layout.occupied_rows[index], block.rows(), running.zero, spread);
      finish_segment(layout, index, block, running, spread, writer, product);
    } else {
      finish_segment(layout, index, block, running, positions.data(), writer, product);
    }
  }
}

}  // namespace bitspmv::detail::cpu

struct bitspmv::detail::Segments::CpuKernels {
  template <class Pack, class Codec>
  static constexpr auto multiply = &cpu::multiply_segments<Pack, Codec>;
  template <class Pack>
  static constexpr auto multiply_many = &cpu::multiply_segments_many<Pack>;
  template <class T, class Codec>
  static constexpr auto scatter = &cpu::scatter_entries<SegmentLayout, T, Codec>;
};
