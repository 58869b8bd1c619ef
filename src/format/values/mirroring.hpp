// Drops the values that a symmetric matrix can read from their mirror images. The blocks are first
// built whole. Each kind then compares its own units, bit by bit, and says which ones to keep.
#pragma once

#include <cstdint>

#include "executor/executor.hpp"
#include "executor/indices.hpp"

namespace bitspmv::detail {

/// What a kind's `mirror` is given.
struct Mirroring {
  const NarrowIndex* words;  ///< the kind's codes
  int code_words;
  std::int64_t reach;  ///< the most codes that may lie between a unit and its mirror image
  double least_share;  ///< of the units; with fewer mirrored, the kind stays as it is

  [[nodiscard]] BITSPMV_TASK bool are_equal(std::int64_t first, std::int64_t second) const {
    NarrowIndex difference = 0;
    for (int i = 0; i < code_words; ++i) {
      difference |= words[first * code_words + i] ^ words[second * code_words + i];
    }
    return difference == 0;
  }
  [[nodiscard]] bool is_enough(std::int64_t kept, std::int64_t units) const {
    return static_cast<double>(units - kept) > least_share * static_cast<double>(units);
  }
};

/// What it returns. With no `kept.before`, all its codes stay.
struct KeptUnits {
  PrefixSums kept{};
  int unit_codes = 0;
  std::int64_t mirrored_entries = 0;
};

/// Copies the kept units of an array that has `element_bytes`, a multiple of 4, for each code.
template <class Executor>
void copy_kept(Executor& executor, const KeptUnits& units, const void* from, void* to,
               int element_bytes) {
  const std::int64_t* const kept_before = units.kept.before.data();
  const int words = units.unit_codes * element_bytes / static_cast<int>(sizeof(NarrowIndex));
  const auto* const source = static_cast<const NarrowIndex*>(from);
  auto* const target = static_cast<NarrowIndex*>(to);
  executor.template for_each_team<warp_lanes>(
      units.kept.before.size() - 1,
      [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t unit) {
        const std::int64_t place = kept_before[unit];
        if (kept_before[unit + 1] == place) return;
        team.share(words, [&](int k) { target[place * words + k] = source[unit * words + k]; });
      });
}

}  // namespace bitspmv::detail
