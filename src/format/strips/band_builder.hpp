#pragma once

#include <cstdint>

#include "format/strips/band_costs.hpp"
#include "format/strips/band_mirrors.hpp"
#include "format/strips/strip_index.hpp"

namespace bitspmv::detail {

template <class Executor>
BandLayout build_bands(const BuildContext<Executor>& context, const StripCounts& counts) {
  const StripIndex<BandStrip> index = index_strips<BandStrip>(context, counts);
  auto* const blocks = context.template add_array<BandBlock>(index.blocks());
  auto* const diagonals = context.template add_array<Diagonal>(index.units.total);

  const StripPlaces<BandStrip> places = index.places();
  const std::int64_t first_code = context.first_code;
  const Pattern pattern = context.pattern;
  const CodeWriter writer = context.writer;
  const std::int64_t row_bytes = pattern.entries *
                                 (sizeof(std::int32_t) + value_bytes(writer.codes.given_type)) /
                                 pattern.rows;
  context.executor.template for_each_team<band_rows>(
      index.strips,
      [=] BITSPMV_TASK(TeamOf<Executor, band_rows> team, std::int64_t i) {
        const StripPlace strip = places[i];
        team.once([&] {
          for (std::int64_t block = 0; block < strip.blocks; ++block) {
            const std::int64_t first = strip.first_unit + block * strip.block_units;
            blocks[strip.first_block + block] = {
                BandBlock::make_range(first, strip.units_of(block)), strip.first_row,
                strip.slot_of(block)};
          }
        });
        std::int64_t diagonal = strip.first_unit;
        const auto fill = [&](std::int32_t offset, std::uint32_t bitmap, const auto& next) {
          team.once([&] { diagonals[diagonal] = {offset, bitmap}; });
          const std::int64_t position = first_code + diagonal * band_rows;
          writer.with_write([&](const auto& write) {
            team.each([&](int row) {
              if ((bitmap >> row & 1U) != 0) {
                write(position + row, next[row] - 1);
              } else {
                writer.pad(position + row);
              }
            });
          });
          ++diagonal;
          return true;
        };
        BandStrip::for_each_unit(team, pattern, strip.first_row, fill);
      },
      row_bytes);
  return {index.blocks(), index.units.total, blocks, diagonals, context.codes(), index.joins};
}

template <class Executor, class Copy>
void copy_into_bands(Executor& executor, const BandLayout layout, const Pattern rows, Copy copy) {
  for_each_strip_lane<band_rows>(
      executor, layout, [=] BITSPMV_TASK(int row, std::int64_t first, std::int64_t end) {
        std::int64_t entry = rows.row_start(std::int64_t{layout.blocks[first].first_row} + row);
        const std::int64_t end_unit =
            layout.blocks[end - 1].first_diagonal() + layout.blocks[end - 1].diagonals();
        constexpr int batch = 8;
        for (auto done = layout.blocks[first].first_diagonal(); done < end_unit; done += batch) {
          copy.template several<batch>([&](int i) {
            const std::int64_t unit = done + i;
            const bool has_entry =
                unit < end_unit && (layout.diagonals[unit].bitmap >> row & 1U) != 0;
            return has_entry ? Move{unit * band_rows + row, entry++} : Move{};
          });
        }
      });
}

struct Bands::Builder : StripCounter<BandStrip> {
  template <class Executor>
  static BandLayout build(const BuildContext<Executor>& context, const StripCounts& counts) {
    return build_bands(context, counts);
  }

  template <class Executor, class Copy>
  static void for_each_source(Executor& executor, const BandLayout& layout, const Pattern& rows,
                              const Copy& copy) {
    copy_into_bands(executor, layout, rows, copy);
  }

  template <class Executor>
  static KeptUnits mirror(Executor& executor, BlockedMatrix& matrix, BandLayout& layout,
                          const Mirroring& mirroring) {
    return mirror_bands(executor, matrix, layout, mirroring);
  }
};

}  // namespace bitspmv::detail
