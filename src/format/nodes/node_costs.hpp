#pragma once

#include "format/planning/cost_model.hpp"
#include "kernels/node_layout.hpp"

namespace bitspmv::detail {

struct Nodes::Costs {
  static constexpr int spare_codes = 0;
  static constexpr double cpu_round_factor = 1.4;

  static constexpr KindCosts model{
      .block_bytes = sizeof(NodeBlock) + block_nodes_for(3) * sizeof(std::int64_t),
      .unit_bytes = sizeof(std::int32_t),
      .mirrored_unit_bytes = sizeof(TilePlace),
      .gpu = {.per_entry = 0.00215,
              .per_row = 0.021,
              .per_ragged_unit = 0.00215,
              .float_factor = 0.85,
              .launch = 3000,
              .per_serial_unit = 40,
              .per_serial_unit_when_full = 60},
      .plain = {.per_entry = 0.3, .per_row = 2, .per_unit = 1.2, .per_ragged_unit = 0.3},
      .complex = {.per_entry = 1.1, .per_row = 2, .per_unit = 1.2, .per_ragged_unit = 1.1},
      .complex_avx2 = {.per_entry = 0.9, .per_row = 2, .per_unit = 1.2, .per_ragged_unit = 0.9},
      .avx2 = {.per_entry = 0.25, .per_row = 2, .per_unit = 1.2, .per_ragged_unit = 0.25},
      .avx512 = {.per_entry = 0.35, .per_row = 2, .per_unit = 1.6, .per_ragged_unit = 0.35}};

  static std::int64_t bytes_moved(const NodeLayout& layout, std::int64_t i, std::int64_t code,
                                  std::int64_t element) {
    const std::int64_t* const starts = layout.first_tiles + i * layout.block_nodes;
    const std::int64_t size = layout.node_size;
    return (starts[layout.block_nodes] - starts[0]) * size * (size * code + element) +
           2 * layout.blocks[i].rows * element;
  }
};

}  // namespace bitspmv::detail
