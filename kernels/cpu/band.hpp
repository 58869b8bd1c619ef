// Bands: four packs hold the sums of a strip's 32 rows.
#pragma once

#include "kernels/cpu/codes.hpp"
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
  if constexpr (std::is_same_v<Codec, TableCodec<T>> && Pack::expands) {
    // In a stencil with constant coefficients a diagonal has one code, so one look-up serves.
    const std::uint8_t code = values.codes[__builtin_ctz(bitmap)];
    if (Pack::has_one_code(values.codes, bitmap, code)) {
      add_diagonal(sums,
                   Values<Pack, UniformCodec<T>>{nullptr, {nullptr, values.table.values[code]}}, x,
                   bitmap);
      return;
    }
  }
  add_diagonal(sums, values, x, bitmap);
}

template <class Pack, class Codec, class T = typename Pack::Element>
BITSPMV_FLATTEN void multiply_bands(const BandLayout& layout, std::int64_t first, std::int64_t last,
                                    const ValueTable<T>& table, const Operands<T>& product) {
  const RowWriter<Pack> writer(product);
  const T* const x = product.x;
  const std::int64_t last_whole = std::int64_t{product.cols} - band_rows;
  for (std::int64_t index = first; index < last; ++index) {
    const BandBlock block = layout.blocks[index];
    const Diagonal* const diagonals = layout.diagonals + block.first_diagonal();
    Values<Pack, Codec> values{static_cast<const CodeOf<Codec>*>(layout.codes), table};
    values.codes = skip_codes(values.codes, block.first_diagonal() * band_rows);
    const Pack zero = Pack::broadcast(0);
    Pack sums[band_packs] = {zero, zero, zero, zero};
    for (int i = 0; i < block.diagonals(); ++i) {
      values.template prefetch<band_rows>(0);
      const std::uint32_t bitmap = diagonals[i].bitmap;
      const std::int64_t column = std::int64_t{block.first_row} + diagonals[i].offset;
      T edge[band_rows];
      const bool is_inside = column >= 0 && column <= last_whole;
      if (!is_inside) [[unlikely]] {
        for (int row = 0; row < band_rows; ++row)
          edge[row] = (bitmap >> row & 1U) != 0 ? x[column + row] : T{0};
      }
      add_coded_diagonal(sums, values, is_inside ? x + column : edge, bitmap);
      values.codes = skip_codes(values.codes, band_rows);
    }
    finish_strip(writer, product, index, layout.joins, block.slot, block.first_row, sums);
  }
}

}  // namespace bitspmv::detail::cpu

struct bitspmv::detail::Bands::CpuKernels {
  template <class Pack, class Codec>
  static constexpr auto multiply = &cpu::multiply_bands<Pack, Codec>;
  template <class T, class Codec>
  static constexpr auto scatter = &cpu::scatter_entries<BandLayout, T, Codec>;
};
