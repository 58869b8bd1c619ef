#pragma once

#include "format/planning/cost_model.hpp"
#include "kernels/band_layout.hpp"

namespace bitspmv::detail {

struct Bands::Costs {
  static constexpr int spare_codes = band_rows;  // after a mirror image
  static constexpr double cpu_round_factor = 2.6;

  // A diagonal often has one table code in all its rows, which halves the CPU's cost of look-ups.
  static constexpr KindCosts model{
      .block_bytes = sizeof(BandBlock),
      .unit_bytes = sizeof(Diagonal),
      .mirrored_unit_bytes = sizeof(DiagonalPlace),
      .gpu = {.per_unit = 0.023,
              .per_block = 0.16,
              .float_factor = 0.88,
              .mirrored_factor = 1.85,
              .launch = 1060,
              .join = 1000,
              .per_serial_unit = 15,
              .per_serial_unit_when_full = 58},
      .plain = {.per_unit = 14,
                .per_ragged_unit = 1.5,
                .per_block = 13,
                .float_factor = 0.5,
                .uniform_factor = 0.65,
                .mirrored_factor = 1.6,
                .per_table_entry = 0.17},
      .complex = {.per_unit = 34, .per_ragged_unit = 15, .per_block = 23},
      .complex_avx2 = {.per_unit = 20,
                       .per_ragged_unit = 13,
                       .per_block = 15,
                       .mirrored_factor = 1.3},
      .avx2 = {.per_unit = 4.6,
               .per_ragged_unit = 2,
               .per_block = 9,
               .float_factor = 0.6,
               .uniform_factor = 0.7,
               .mirrored_factor = 1.6,
               .per_table_entry = 0.1},
      .avx512 = {.per_unit = 6.4,
                 .per_ragged_unit = 2.5,
                 .per_block = 11,
                 .float_factor = 0.6,
                 .uniform_factor = 0.6,
                 .mirrored_factor = 1.6,
                 .per_table_entry = 0.22}};

  static std::int64_t bytes_moved(const BandLayout& layout, std::int64_t i, std::int64_t code,
                                  std::int64_t element) {
    return (layout.blocks[i].diagonals() * (code + element) + 2 * element) * band_rows;
  }
};

}  // namespace bitspmv::detail
