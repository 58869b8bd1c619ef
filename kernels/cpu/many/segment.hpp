// Segments times several vectors. As with one vector, the block's 8 runs of entries are summed side
// by side, and no branch depends on the lengths of the rows. Here each run has a pack of its own.
#pragma once

#include "kernels/cpu/many/round.hpp"
#include "kernels/cpu/segment_index.hpp"

namespace bitspmv::detail::cpu {

/// rows[i] ← the row of X for the entry at position i
template <class Pack, class T>
void find_rows_of_x(const SegmentLayout& layout, std::int64_t index, const ManyProduct<T>& product,
                    std::uint32_t* __restrict rows) {
  widen_columns<Pack>(layout, index, rows);
  const SegmentBlock block = layout.blocks[index];
  const int count = block.steps() * cpu_segment_lanes;
  for (const std::int32_t* const list : {layout.cache.columns, product.order.originals}) {
    if (list == nullptr) continue;
    for (int i = 0; i < count; ++i) rows[i] = list[rows[i]];
  }
  const std::int64_t step = product.x.row_step;
  const std::int64_t row_bytes = step * std::int64_t{sizeof(T)};
  if (product.cols * row_bytes <= cached_x_bytes) return;
  // In an ordered mesh, short rows of X miss the cache too seldom to pay for a prefetch each.
  constexpr std::int64_t short_row_bytes = 32;
  const bool is_scattered =
      layout.prefetches_x || layout.cache.columns != nullptr || product.order.originals != nullptr;
  if (row_bytes <= short_row_bytes && !is_scattered) return;
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) __builtin_prefetch(product.x.data + rows[i] * step);
}

/// A pack for each entry, and one more for empty rows. They are kept as elements, since g++ assigns
/// a pack of several registers through the stack, 16 bytes at a time.
template <class Pack>
using RunningRows = typename Pack::Element[segment_entries + 1][Round<Pack>::lanes];

/// One run's row ends, in every lane.
template <class Pack>
typename Pack::RowEnds ends_of_run(const SegmentBitmap& row_ends, int run) {
  SegmentBitmap repeated;
  for (int lane = 0; lane < pack_lanes; ++lane)
    std::memcpy(repeated.bytes + 4 * lane, row_ends.bytes + 4 * run, 4);
  return typename Pack::RowEnds(repeated);
}

/// running[i] ← the sums of the row of the entry at position i, if that entry ends it
template <class Pack, class T>
void sum_segment_rows(int steps, const SegmentBitmap& row_ends, const T* values,
                      const std::uint32_t* rows, const Round<Pack> round,
                      RunningRows<Pack>& running) {
  constexpr int together = 4;  // runs, whose sums fit the registers
  const Pack zero = Pack::broadcast(0);
  const Pack one = Pack::broadcast(1);
  const bool has_next_round = round.has_next_round();
  Pack carry = zero;
  for (int first = 0; first < cpu_segment_lanes; first += together) {
    Pack sums[together] = {zero, zero, zero, zero};
    const auto ends_of = [&](int k) { return ends_of_run<Pack>(row_ends, first + k); };
    typename Pack::RowEnds ends[together] = {ends_of(0), ends_of(1), ends_of(2), ends_of(3)};
    for (std::int64_t i = first; i < steps * cpu_segment_lanes; i += cpu_segment_lanes) {
      prefetch_ahead<1>(values + i);
#pragma GCC unroll 4
      for (int k = 0; k < together; ++k) {
        const std::int64_t offset = rows[i + k] * round.x_step();
        const Pack sum = sums[k].add_product(Pack::broadcast(values[i + k]), round.x_at(offset));
        if (has_next_round) round.prefetch_next_round(offset);
        sum.store(running[i + k]);
        sums[k] = ends[k].restart(sum);
      }
    }
    // A run's first row end gets what the runs before it have of that row.
#pragma GCC unroll 4
    for (int k = 0; k < together; ++k) {
      if (const std::uint32_t own = ends_of_lane(row_ends, first + k); own != 0) {
        T* const head = running[__builtin_clz(own) * cpu_segment_lanes + first + k];
        Pack::load(head).add_product(one, carry).store(head);
        carry = sums[k];
      } else {
        carry = sums[k].add_product(one, carry);
      }
    }
  }
}

template <class Pack, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_segments_many(const SegmentLayout& layout, std::int64_t first,
                                            std::int64_t last, const ManyProduct<T>& product) {
  const Decoder<T> decoder(layout.codes, product);
  constexpr int of_empty_row = segment_entries;
  alignas(64) RunningRows<Pack> running;
  Pack::broadcast(0).store(running[of_empty_row]);
  for (std::int64_t index = first; index < last; ++index) {
    const SegmentBlock block = layout.blocks[index];
    prefetch_index<Pack>(layout, index, block);
    alignas(64) std::uint32_t rows[segment_entries];
    find_rows_of_x<Pack>(layout, index, product, rows);
    T room[segment_entries];
    const T* const values =
        decoder.values(block.first_value(), block.steps() * cpu_segment_lanes, room);

    RowEndList ends;
    list_row_ends(layout.row_ends[index], ends);
    std::uint16_t positions[segment_rows];
    if (block.has(SegmentBlock::empty_rows)) {
      spread_over_rows(ends, layout.occupied_rows[index], block.rows(), of_empty_row, positions);
    } else {
      std::copy_n(ends.begin(), block.rows(), positions);
    }

    const int begin = block.has(SegmentBlock::shared_first_row) ? 1 : 0;
    const int end = block.rows() - (block.has(SegmentBlock::shared_last_row) ? 1 : 0);
    const auto for_each_shared_row = [&](const auto& visit) {
      if (begin > 0) visit(layout.slots[index].first_row, 0);
      if (end < block.rows()) visit(layout.slots[index].last_row, end);
    };
    for (int vector = 0; vector < product.vectors; vector += Round<Pack>::lanes) {
      const Round<Pack> round(product, vector);
      sum_segment_rows(block.steps(), layout.row_ends[index], values, rows, round, running);
      const auto sums_of = [&](int row) { return Pack::load(running[positions[row]]); };
      round.write(block.first_row + begin, end - begin,
                  [&](int row) { return sums_of(begin + row); });
      for_each_shared_row(
          [&](std::int32_t slot, int row) { round.leave(slot, 1, 0, sums_of(row)); });
    }
    for_each_shared_row([&](std::int32_t slot, int row) {
      join_many(product, layout.joins, 1, slot, block.first_row + row);
    });
  }
}

}  // namespace bitspmv::detail::cpu
