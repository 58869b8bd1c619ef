// Finds the diagonals that can read their mirror image's values. kernels/band_layout.hpp draws it.
#pragma once

#include <cstdint>

#include "format/blocked_matrix.hpp"
#include "format/strips/shared_lists.hpp"
#include "format/values/mirroring.hpp"

namespace bitspmv::detail {

inline constexpr std::int64_t no_diagonal = -1;

/// The diagonals that hold the values of a diagonal's low lanes and of its high ones.
struct DiagonalMirrors {
  std::int64_t low = no_diagonal;
  std::int64_t high = no_diagonal;
};

/// The diagonal with that offset in the strip that starts at `first_row`, which is not after
/// `block`.
BITSPMV_TASK inline std::int64_t find_diagonal(const BandLayout& layout, std::int64_t block,
                                               std::int64_t first_row, std::int32_t offset) {
  const auto is_before = [&](std::int64_t i) { return layout.blocks[i].first_row < first_row; };
  // Most strips are one block, and then the search ends at once.
  std::int64_t i = block - (layout.blocks[block].first_row - first_row) / band_rows;
  if (i <= 0 || is_before(i) || !is_before(i - 1)) i = end_of_prefix(0, block, is_before);
  for (; i < layout.block_count && layout.blocks[i].first_row == first_row; ++i) {
    const std::int64_t first = layout.blocks[i].first_diagonal();
    const std::int64_t end = first + layout.blocks[i].diagonals();
    const std::int64_t found = end_of_prefix(
        first, end, [&](std::int64_t unit) { return layout.diagonals[unit].offset < offset; });
    if (found < end) return layout.diagonals[found].offset == offset ? found : no_diagonal;
  }
  return no_diagonal;
}

/// None unless every entry equals its mirror image.
template <class Team>
BITSPMV_TASK DiagonalMirrors find_mirrors(const Team& team, const BandLayout& layout,
                                          std::int64_t block, std::int64_t unit,
                                          const Mirroring& mirroring) {
  const Diagonal diagonal = layout.diagonals[unit];
  // The CPU loads whole packs, which for the high lanes start early. So the array's first diagonal
  // stays where it is, and is nobody's high one.
  if (diagonal.offset >= 0 || unit == 0) return {};
  const int low_lanes = DiagonalPlace::low_lanes(diagonal.offset);
  const int shift = band_rows - low_lanes;
  const std::int64_t low_row =
      std::int64_t{layout.blocks[block].first_row} + diagonal.offset - shift;
  const bool has_low = lowest_bit(diagonal.bitmap) < low_lanes;
  const bool has_high = std::uint64_t{diagonal.bitmap} >> low_lanes != 0;
  DiagonalMirrors found;
  if (has_low) found.low = find_diagonal(layout, block, low_row, -diagonal.offset);
  found.high =
      has_high ? find_diagonal(layout, block, low_row + band_rows, -diagonal.offset) : found.low;
  if (!has_low) found.low = found.high;
  if (found.low == no_diagonal || found.high == no_diagonal) return {};
  if (found.high == 0 && shift != 0) return {};
  if ((unit - found.low) * band_rows > mirroring.reach) return {};
  const std::uint32_t differing = team.ballot([&](int lane) {
    const std::int64_t mirror =
        (lane < low_lanes ? found.low : found.high) * band_rows + (lane + shift) % band_rows;
    return (diagonal.bitmap >> lane & 1U) != 0 &&
           !mirroring.are_equal(unit * band_rows + lane, mirror);
  });
  return differing == 0 ? found : DiagonalMirrors{};
}

template <class Executor>
KeptUnits mirror_bands(Executor& executor, BlockedMatrix& matrix, BandLayout& mirrored,
                       const Mirroring mirroring) {
  const BandLayout layout = mirrored;
  const auto all_mirrors = allocate<DiagonalMirrors>(executor, layout.diagonal_count);
  DiagonalMirrors* const mirrors = all_mirrors.data();
  executor.template for_each_team<band_rows>(
      layout.block_count, [=] BITSPMV_TASK(TeamOf<Executor, band_rows> team, std::int64_t i) {
        const std::int64_t first = layout.blocks[i].first_diagonal();
        for (std::int64_t unit = first; unit < first + layout.blocks[i].diagonals(); ++unit) {
          const DiagonalMirrors found = find_mirrors(team, layout, i, unit, mirroring);
          team.once([&] { mirrors[unit] = found; });
        }
      });
  KeptUnits units{
      prefix_sums(executor, layout.diagonal_count,
                  [=] BITSPMV_TASK(std::int64_t i) { return mirrors[i].low == no_diagonal; }),
      band_rows};
  if (!mirroring.is_enough(units.kept.total, layout.diagonal_count)) return {};
  units.mirrored_entries = executor.sum(layout.diagonal_count, [=] BITSPMV_TASK(std::int64_t i) {
    return mirrors[i].low == no_diagonal ? 0 : count_bits(layout.diagonals[i].bitmap);
  });

  auto* const places = matrix.keep(allocate<DiagonalPlace>(executor, layout.diagonal_count));
  auto* const first_values = matrix.keep(allocate<std::int64_t>(executor, layout.block_count));
  const std::int64_t* const kept_before = units.kept.before.data();
  executor.for_each(layout.block_count, [=] BITSPMV_TASK(std::int64_t i) {
    const std::int64_t first = layout.blocks[i].first_diagonal();
    first_values[i] = kept_before[first] * band_rows;
    const auto start_of = [&](std::int64_t unit) {
      return static_cast<std::int32_t>((kept_before[unit] - kept_before[first]) * band_rows);
    };
    for (std::int64_t unit = first; unit < first + layout.blocks[i].diagonals(); ++unit) {
      const DiagonalMirrors found = mirrors[unit];
      const int low_lanes = DiagonalPlace::low_lanes(layout.diagonals[unit].offset);
      places[unit] = found.low == no_diagonal
                         ? DiagonalPlace{start_of(unit), start_of(unit)}
                         : DiagonalPlace{start_of(found.low) + band_rows - low_lanes,
                                         start_of(found.high) - low_lanes};
    }
  });
  mirrored.places = places;
  mirrored.first_values = first_values;
  share_diagonal_lists(executor, matrix, mirrored);
  return units;
}

}  // namespace bitspmv::detail
