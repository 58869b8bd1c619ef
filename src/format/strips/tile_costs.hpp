#pragma once

#include "format/planning/cost_model.hpp"
#include "kernels/tile_layout.hpp"

namespace bitspmv::detail {

struct Tiles::Costs {
  static constexpr int spare_codes = 2 * tile_side;
  static constexpr double cpu_round_factor = 3.0;

  static constexpr KindCosts model{.block_bytes = sizeof(TileBlock),
                                   .unit_bytes = sizeof(std::uint64_t) + sizeof(std::int32_t),
                                   .gpu = {.per_unit = 0.042,
                                           .per_block = 0.18,
                                           .float_factor = 0.67,
                                           .uniform_factor = 0.43,
                                           .launch = 1000,
                                           .join = 1000,
                                           .per_serial_unit = 38,
                                           .per_serial_unit_when_full = 130},
                                   .plain = {.per_entry = 1.15, .per_unit = 2.2, .per_block = 3},
                                   .complex = {.per_entry = 1.9, .per_unit = 3, .per_block = 10},
                                   .complex_avx2 = {.per_entry = 2.5, .per_unit = 10},
                                   .avx2 = {.per_unit = 15,
                                            .per_block = 12,
                                            .float_factor = 0.5,
                                            .uniform_factor = 0.8,
                                            .per_table_entry = 0.3},
                                   .avx512 = {.per_entry = 0.1,
                                              .per_unit = 16.5,
                                              .per_block = 8,
                                              .float_factor = 0.87,
                                              .uniform_factor = 0.7,
                                              .per_table_entry = 0.55}};

  static std::int64_t bytes_moved(const TileLayout& layout, std::int64_t i, std::int64_t code,
                                  std::int64_t element) {
    const TileBlock& block = layout.blocks[i];
    const std::int64_t end =
        i + 1 < layout.block_count ? layout.blocks[i + 1].first_value : layout.value_count;
    return (end - block.first_value) * code +
           block.tiles * (model.unit_bytes + tile_side * element) + 2 * tile_side * element;
  }
};

}  // namespace bitspmv::detail
