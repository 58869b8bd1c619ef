// The one array of codes that all of a matrix's kinds share, and the map that goes with it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "format/all_kinds.hpp"
#include "format/planning/value_steps.hpp"
#include "format/values/mirroring.hpp"

namespace bitspmv::detail {

/// How many codes each kind of a slab has.
using CodeCounts = std::array<std::int64_t, Kinds::size>;

struct CodeArray {
  Memory codes;
  OwnIndices map;
};

/// Sets the matrix's `first_code`s and its count of codes, and zeroes what belongs to no kind. Each
/// kind starts at a multiple of 32, so that a pack or a diagonal lies in one group of codes.
template <class Executor>
CodeArray allocate_codes(Executor& executor, BlockedMatrix& matrix,
                         const std::vector<CodeCounts>& of_slabs, bool has_map, bool has_wide_map) {
  std::vector<std::pair<std::int64_t, std::int64_t>> gaps;
  std::int64_t count = 0;
  for (std::size_t slab = 0; slab < of_slabs.size(); ++slab) {
    for (KindId id = 0; id < Kinds::size; ++id) {
      const std::int64_t start =
          of_slabs[slab][id] == 0 ? count : divide_up<std::int64_t>(count, warp_lanes) * warp_lanes;
      gaps.emplace_back(count, start - count);
      matrix.slabs[slab].first_code[id] = start;
      count = start + of_slabs[slab][id];
    }
  }
  matrix.codes.count = count;
  const int bytes = matrix.rows > 0 ? matrix.codes.form.code_bytes : 0;
  CodeArray array{executor.allocate(count + matrix.spare_codes, bytes),
                  allocate_indices(executor, has_map ? count : 0, has_wide_map)};
  const auto zero = [&](const Memory& memory, std::int64_t first, std::int64_t length, int size) {
    if (memory)
      executor.fill(static_cast<std::byte*>(memory.get()) + first * size, 0, length * size);
  };
  for (const auto& [first, length] : gaps) {
    zero(array.codes, first, length, bytes);
    zero(array.map.memory, first, length, has_wide_map ? 8 : 4);
  }
  zero(array.codes, count, matrix.spare_codes, bytes);
  return array;
}

/// Lets each kind of a matrix of one slab mirror what it can, and closes up the codes and the map.
template <class Executor>
void mirror_values(Executor& executor, BlockedMatrix& matrix, OwnIndices& map,
                   const ValueSteps& steps, const Recipe& recipe) {
  Slab& slab = matrix.slabs.front();
  const Codes whole = matrix.codes;
  const CostModel model =
      model_after(steps, {matrix.rows, matrix.cols, matrix.entries}, whole.form, recipe);
  const auto old_first = slab.first_code;
  std::array<KeptUnits, Kinds::size> units;
  CodeCounts counts{};
  Kinds::for_each([&]<class Kind>(Kind kind) {
    const KindId id = id_of(kind);
    if constexpr (Kind::Costs::model.mirrored_unit_bytes > 0) {
      const Mirroring mirroring{static_cast<const NarrowIndex*>(whole.address_of(old_first[id])),
                                whole.form.code_bytes / 4, steps.reach, steps.least_mirrored_share};
      const bool gains = recipe.imposed.mirroring ||
                         model.panel_times(slab.counts[id], Kind::Costs::model).is_mirrored;
      if (gains && slab.counts[id].entries > 0)
        units[id] = Kind::Builder::mirror(executor, matrix, slab.layouts[kind], mirroring);
    }
    matrix.plan.mirrored_entries += units[id].mirrored_entries;
    counts[id] = units[id].unit_codes > 0 ? units[id].kept.total * units[id].unit_codes
                                          : slab.counts[id].codes();
  });
  if (matrix.plan.mirrored_entries == 0) return;

  CodeArray kept = allocate_codes(executor, matrix, {counts}, map.memory != nullptr, map.is_wide);
  const auto close_up = [&](const void* from, const Memory& to, int size) {
    for (KindId id = 0; to && id < Kinds::size; ++id) {
      const std::byte* const source = static_cast<const std::byte*>(from) + old_first[id] * size;
      std::byte* const target = static_cast<std::byte*>(to.get()) + slab.first_code[id] * size;
      if (units[id].unit_codes > 0) {
        copy_kept(executor, units[id], source, target, size);
      } else {
        executor.copy(target, source, counts[id] * size);
      }
    }
  };
  close_up(whole.data, kept.codes, whole.form.code_bytes);
  close_up(map.memory.get(), kept.map.memory, map.is_wide ? 8 : 4);
  matrix.replace_codes(std::move(kept.codes));
  map = std::move(kept.map);
}

}  // namespace bitspmv::detail
