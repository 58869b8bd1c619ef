// Segments times several vectors. As with one vector, the block's 8 runs of entries are summed side
// by side, and no branch depends on the lengths of the rows. Here each run has a pack of its own.
#pragma once

#include "kernels/cpu/many/round.hpp"
#include "kernels/cpu/segment_index.hpp"

namespace bitspmv::detail::cpu {

/// offsets[i] ← where the row of X for the entry at position i starts
template <class Pack, class T>
void find_rows_of_x(const SegmentLayout& layout, std::int64_t index, const ManyProduct<T>& product,
                    std::int64_t* __restrict offsets) {
  alignas(64) std::uint32_t columns[segment_entries];
  widen_columns<Pack>(layout, index, columns);
  const SegmentBlock block = layout.blocks[index];
  const int count = block.steps() * cpu_segment_lanes;
  for (const std::int32_t* const list : {layout.cache.columns, product.order.originals}) {
    if (list == nullptr) continue;
    for (int i = 0; i < count; ++i) columns[i] = list[columns[i]];
  }
  const std::int64_t step = product.x.row_step;
  for (int i = 0; i < count; ++i) offsets[i] = columns[i] * step;
  constexpr std::int64_t cached_elements = (1 << 20) / sizeof(T);
  if (product.cols * step > cached_elements) {
    for (int i = 0; i < count; ++i) __builtin_prefetch(product.x.data + offsets[i]);
  }
}

/// running[i] ← the sums of the row of the entry at position i, if that entry ends it
template <class Pack, class T>
void sum_segment_rows(int steps, const SegmentBitmap& row_ends, const T* values,
                      const std::int64_t* offsets, const Round<Pack>& round, Pack* running) {
  constexpr int together = 4;  // runs, whose sums fit the registers
  const Pack zero = Pack::broadcast(0);
  const Pack one = Pack::broadcast(1);
  const bool has_next_round = round.has_next_round();
  Pack carry = zero;
  for (int first = 0; first < cpu_segment_lanes; first += together) {
    Pack sums[together] = {zero, zero, zero, zero};
    std::uint32_t ends[together];
#pragma GCC unroll 4
    for (int k = 0; k < together; ++k) ends[k] = ends_of_lane(row_ends, first + k);
    for (int i = first; i < steps * cpu_segment_lanes; i += cpu_segment_lanes) {
      prefetch_ahead<1>(values + i);
#pragma GCC unroll 4
      for (int k = 0; k < together; ++k) {
        const Pack sum =
            sums[k].add_product(Pack::broadcast(values[i + k]), round.x_at(offsets[i + k]));
        if (has_next_round) round.prefetch_next_round(offsets[i + k]);
        running[i + k] = sum;
        sums[k] = Pack::blend(sum, zero, static_cast<std::int32_t>(ends[k]) >> 31 & 0xFF);
        ends[k] <<= 1;
      }
    }
    // A run's first row end gets what the runs before it have of that row.
#pragma GCC unroll 4
    for (int k = 0; k < together; ++k) {
      if (const std::uint32_t own = ends_of_lane(row_ends, first + k); own != 0) {
        Pack& head = running[__builtin_clz(own) * cpu_segment_lanes + first + k];
        head = head.add_product(one, carry);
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
  Pack running[segment_entries + 1];
  running[of_empty_row] = Pack::broadcast(0);
  for (std::int64_t index = first; index < last; ++index) {
    const SegmentBlock block = layout.blocks[index];
    prefetch_index<Pack>(layout, index, block);
    alignas(64) std::int64_t offsets[segment_entries];
    find_rows_of_x<Pack>(layout, index, product, offsets);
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
    for (int vector = 0; vector < product.vectors; vector += pack_lanes) {
      const Round<Pack> round(product, vector);
      sum_segment_rows(block.steps(), layout.row_ends[index], values, offsets, round, running);
      round.write(block.first_row + begin, end - begin,
                  [&](int row) { return running[positions[begin + row]]; });
      for_each_shared_row(
          [&](std::int32_t slot, int row) { round.leave(slot, 1, 0, running[positions[row]]); });
    }
    for_each_shared_row([&](std::int32_t slot, int row) {
      join_many(product, layout.joins, 1, slot, block.first_row + row);
    });
  }
}

}  // namespace bitspmv::detail::cpu
