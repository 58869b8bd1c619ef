// Bands times several vectors: a few rows at a time go through the diagonals.
#pragma once

#include "kernels/cpu/many/round.hpp"

namespace bitspmv::detail::cpu {

/// values[i] ← the 32 values of the block's diagonal i, some of them in `room`.
template <class Pack, class T>
void find_diagonals(const BandLayout& layout, std::int64_t index, const Decoder<T>& decoder,
                    const T** values, T* room) {
  const BandBlock block = layout.blocks[index];
  if (layout.places == nullptr) {
    const T* const all =
        decoder.values(block.first_diagonal() * band_rows, block.diagonals() * band_rows, room);
    for (int i = 0; i < block.diagonals(); ++i) values[i] = all + i * band_rows;
    return;
  }
  const std::int64_t first = layout.first_values[index];
  for (int i = 0; i < block.diagonals(); ++i, room += band_rows) {
    const auto [low, high] = layout.places[block.first_diagonal() + i];
    if (low == high) {
      values[i] = decoder.values(first + low, band_rows, room);
      continue;
    }
    const int split = DiagonalPlace::low_lanes(layout.diagonals[block.first_diagonal() + i].offset);
    decoder.copy(first + low, split, room);
    decoder.copy(first + high + split, band_rows - split, room + split);
    values[i] = room;
  }
}

/// rows[k] ← the sums of the block's row `first` + k
template <int count, class Pack, class T>
void sum_band_rows(const BandBlock& block, const Diagonal* diagonals, const T* const* values,
                   int first, const Round<Pack>& round, Pack (&rows)[count]) {
  constexpr std::uint32_t all = (1U << count) - 1;
  // A cache line holds two rows of a slice that is half a pack wide.
  constexpr int rows_in_line = pack_lanes / Round<Pack>::lanes;
  Pack sums[count];  // apart from `rows`, so that they stay in registers
#pragma GCC unroll 8
  for (Pack& sum : sums) sum = Pack::broadcast(0);
  for (int i = 0; i < block.diagonals(); ++i) {
    const std::uint32_t bits = diagonals[i].bitmap >> first;
    const T* const own = values[i] + first;
    prefetch_ahead<1>(own);
    const std::int64_t column = std::int64_t{block.first_row} + first + diagonals[i].offset;
    if ((bits & all) == all && !round.is_reordered()) [[likely]] {
      std::int64_t offset = column * round.x_step();
#pragma GCC unroll 8
      for (int k = 0; k < count; ++k, offset += round.x_step()) {
        if (k % rows_in_line == 0) round.prefetch_below(offset);
        sums[k] = sums[k].add_product(Pack::broadcast(own[k]), round.x_at(offset));
      }
      continue;
    }
#pragma GCC unroll 8
    for (int k = 0; k < count; ++k) {
      if ((bits >> k & 1U) == 0) continue;
      sums[k] = sums[k].add_product(Pack::broadcast(own[k]),
                                    round.x_for(static_cast<std::int32_t>(column + k)));
    }
  }
#pragma GCC unroll 8
  for (int k = 0; k < count; ++k) rows[k] = sums[k];
}

template <class Pack, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_bands_many(const BandLayout& layout, std::int64_t first,
                                         std::int64_t last, const ManyProduct<T>& product) {
  constexpr int together = sizeof(Pack) > 32 ? 4 : 8;  // rows, whose sums fit the registers
  const Decoder<T> decoder(layout.codes, product);
  T room[max_block_diagonals * band_rows];
  const T* values[max_block_diagonals];
  for (std::int64_t index = first; index < last; ++index) {
    const BandBlock block = layout.blocks[index];
    find_diagonals<Pack>(layout, index, decoder, values, room);
    // All rounds of a few rows, so that X and Y are read in the order of their addresses.
    for (int row = 0; row < band_rows; row += together) {
      for (int vector = 0; vector < product.vectors; vector += Round<Pack>::lanes) {
        const Round<Pack> round(product, vector);
        Pack sums[together];
        sum_band_rows(block, layout.diagonals + block.first_diagonal(), values, row, round, sums);
        round.finish(block.slot, band_rows, block.first_row, row, sums);
      }
    }
    if (block.slot != no_slot)
      join_many(product, layout.joins, band_rows, block.slot, block.first_row);
  }
}

}  // namespace bitspmv::detail::cpu
