// Bands: four packs hold the sums of a strip's 32 rows.
#pragma once

#include "kernels/cpu/codes.hpp"
#include "kernels/cpu/many/band.hpp"
#include "kernels/cpu/write.hpp"

namespace bitspmv::detail::cpu {

inline constexpr int band_packs = band_rows / pack_lanes;

/// sums[r] += values_at[r]·x[r] for each row r in `bitmap`. All of x[0…31] must be readable.
template <class Pack, class ValuesAt>
void add_diagonal(Pack (&sums)[band_packs], const ValuesAt& values_at,
                  const typename Pack::Element* x, std::uint32_t bitmap) {
  if (bitmap == ~std::uint32_t{0}) {
#pragma GCC unroll 4
    for (int i = 0; i < band_packs; ++i) {
      sums[i] = sums[i].add_product(values_at[i * pack_lanes], Pack::load(x + i * pack_lanes));
    }
    return;
  }
#pragma GCC unroll 4
  for (int i = 0; i < band_packs; ++i) {
    sums[i] =
        sums[i].add_product(values_at[i * pack_lanes],
                            Pack::load_where(x + i * pack_lanes, bitmap >> i * pack_lanes & 0xFF));
  }
}

template <class Pack, class Codec, class T>
void add_coded_diagonal(Pack (&sums)[band_packs], const Values<Pack, Codec>& values, const T* x,
                        std::uint32_t bitmap) {
  if constexpr (looks_up<Codec> && Pack::expands) {
    // In a stencil with constant coefficients a diagonal has one code, so one look-up serves.
    const int row = __builtin_ctz(bitmap);
    if (Pack::has_one_code(values.codes, bitmap, values.codes[row])) {
      const T value = value_at<Codec>(values.codes, values.table, row);
      add_diagonal(sums, Values<Pack, UniformCodec<T>>{nullptr, {nullptr, value}}, x, bitmap);
      return;
    }
  }
  add_diagonal(sums, values, x, bitmap);
}

/// The values of a diagonal that reads its mirror image's.
template <class Pack, class Codec>
struct MirroredValues {
  Values<Pack, Codec> of_block;
  DiagonalPlace place;
  Diagonal diagonal;

  Pack operator[](int row) const {
    const int low_rows = DiagonalPlace::low_lanes(diagonal.offset) - row;
    Pack values = of_block[(low_rows > 0 ? place.low : place.high) + row];
    if (low_rows > 0 && low_rows < pack_lanes) {
      values = Pack::blend(values, of_block[place.high + row], 0xFFU << low_rows & 0xFF);
    }
    if (diagonal.bitmap == ~std::uint32_t{0}) return values;
    // Unlike padding, what lies in the gaps need not be finite.
    return Pack::blend(Pack::broadcast(0), values, diagonal.bitmap >> row & 0xFF);
  }
};

/// Prefetches the x of later strips. Diagonals that lie close together share one stream of it.
template <class Pack, class T>
void prefetch_diagonals(const BandBlock& block, const Diagonal* diagonals,
                        const Product<T>& product) {
  if (!prefetches_ordered_x<Pack>(product)) return;
  const T* const x = product.x;
  for (int i = 0; i < block.diagonals(); ++i) {
    const std::int64_t offset = diagonals[i].offset;
    if (i > 0 && offset - diagonals[i - 1].offset <= band_rows) continue;
    prefetch_ahead<band_rows * sizeof(T), x_prefetch_distance>(
        x, (block.first_row + offset) * sizeof(T));
  }
}

template <class Pack, class Codec, bool is_mirrored, class T>
BITSPMV_FLATTEN void multiply_strips(const BandLayout& layout, std::int64_t first,
                                     std::int64_t last, const ValueTable<T>& table,
                                     const Operands<T>& product) {
  const RowWriter<Pack> writer(product);
  const T* const x = product.x;
  const auto* const codes = static_cast<const CodeOf<Codec>*>(layout.codes);
  const std::int64_t last_whole = std::int64_t{product.cols} - band_rows;
  for (std::int64_t index = first; index < last; ++index) {
    const BandBlock block = layout.blocks[index];
    const Diagonal* const diagonals = layout.diagonals + block.first_diagonal();
    const std::int64_t first_value =
        is_mirrored ? layout.first_values[index] : block.first_diagonal() * band_rows;
    const Values<Pack, Codec> of_block{skip_codes(codes, first_value), table};
    Values<Pack, Codec> values = of_block;
    prefetch_diagonals<Pack>(block, diagonals, product);
    const Pack zero = Pack::broadcast(0);
    Pack sums[band_packs] = {zero, zero, zero, zero};
    for (int i = 0; i < block.diagonals(); ++i) {
      const std::uint32_t bitmap = diagonals[i].bitmap;
      const std::int64_t column = std::int64_t{block.first_row} + diagonals[i].offset;
      T edge[band_rows];
      const bool is_inside = column >= 0 && column <= last_whole;
      if (!is_inside) [[unlikely]] {
        for (int row = 0; row < band_rows; ++row)
          edge[row] = (bitmap >> row & 1U) != 0 ? x[column + row] : T{0};
      }
      const T* const diagonal_x = is_inside ? x + column : edge;
      if constexpr (is_mirrored) {
        const DiagonalPlace place = layout.places[block.first_diagonal() + i];
        const std::int64_t next_own = values.codes - of_block.codes;
        if (place.low != next_own || place.high != next_own) {
          // The mirror images of a stencil's diagonal are a stream too.
          of_block.template prefetch<band_rows>(place.high);
          add_diagonal(sums, MirroredValues<Pack, Codec>{of_block, place, diagonals[i]}, diagonal_x,
                       bitmap);
          continue;
        }
      }
      values.template prefetch<band_rows>(0);
      add_coded_diagonal(sums, values, diagonal_x, bitmap);
      values.codes = skip_codes(values.codes, band_rows);
    }
    finish_strip(writer, product, index, layout.joins, block.slot, block.first_row, sums);
  }
}

template <class Pack, class Codec, class T = typename Pack::Element>
void multiply_bands(const BandLayout& layout, std::int64_t first, std::int64_t last,
                    const ValueTable<T>& table, const Operands<T>& product) {
  if constexpr (has_large_codes<Codec>) {
    if (layout.places != nullptr) {
      return multiply_strips<Pack, Codec, true>(layout, first, last, table, product);
    }
  }
  multiply_strips<Pack, Codec, false>(layout, first, last, table, product);
}

}  // namespace bitspmv::detail::cpu

struct bitspmv::detail::Bands::CpuKernels {
  template <class Pack, class Codec>
  static constexpr auto multiply = &cpu::multiply_bands<Pack, Codec>;
  template <class Pack>
  static constexpr auto multiply_many = &cpu::multiply_bands_many<Pack>;
  template <class T, class Codec>
  static constexpr auto scatter = &cpu::scatter_entries<BandLayout, T, Codec>;
};
