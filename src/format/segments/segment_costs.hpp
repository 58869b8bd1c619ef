#pragma once

#include "format/planning/cost_model.hpp"
#include "kernels/segment_layout.hpp"

namespace bitspmv::detail {

struct Segments::Costs {
  static constexpr int spare_codes = segment_entries;
  static constexpr double cpu_round_factor = 2.8;

  static constexpr KindCosts model{
      .block_bytes = sizeof(SegmentBlock) + sizeof(SegmentColumns) + sizeof(SegmentBitmap),
      .unit_bytes = sizeof(SegmentColumns),
      .gpu = {.per_block = 0.6, .float_factor = 0.65, .launch = 1400, .join = 1000},
      .plain = {.per_entry = 0.3,
                .per_row = 0.7,
                .per_unit = 40,
                .per_block = 160,
                .per_table_entry = 0.2},
      .complex = {.per_entry = 1.25, .per_row = 1.5, .per_unit = 40, .per_block = 240},
      .complex_avx2 = {.per_row = 4.1, .per_unit = 20, .per_block = 330},
      .avx2 = {.per_entry = 0.2,
               .per_row = 0.5,
               .per_unit = 20,
               .per_block = 65,
               .per_table_entry = 0.25},
      .avx512 = {.per_entry = 0.5,
                 .per_row = 0.6,
                 .per_unit = 30,
                 .per_block = 130,
                 .float_factor = 0.9,
                 .per_table_entry = 0.45}};

  static std::int64_t bytes_moved(const SegmentLayout& layout, std::int64_t i, std::int64_t code,
                                  std::int64_t element) {
    const SegmentBlock& block = layout.blocks[i];
    const std::int64_t columns = (block.has(SegmentBlock::wide) ? 2 : 1) * model.unit_bytes;
    return block.steps() * cpu_segment_lanes * (code + element) + columns +
           2 * block.rows() * element;
  }
};

}  // namespace bitspmv::detail
