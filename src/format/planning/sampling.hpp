// Estimates from evenly spaced samples of a matrix's entries.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "executor/executor.hpp"

namespace bitspmv::detail {

/// The middle of the i-th of `count` equal parts of [0, size).
BITSPMV_HOST_DEVICE inline std::int64_t sample_at(std::int64_t i, std::int64_t count,
                                                  std::int64_t size) {
  return (2 * i + 1) * size / (2 * count);
}

/// `count` runs of `length` consecutive entries.
struct SampledRuns {
  std::int64_t count;
  std::int64_t length;
};

/// The mean number of distinct 32-bit `key_of(entry)` in a run. There must be that many entries.
template <class Executor, class KeyOf>
double distinct_in_a_run(Executor& executor, std::int64_t entries, SampledRuns runs, KeyOf key_of) {
  constexpr int key_bits = 32;
  const std::int64_t count = runs.count * runs.length;
  auto keys = tabulate<std::uint64_t>(executor, count, [=] BITSPMV_TASK(std::int64_t i) {
    const std::int64_t run = i / runs.length;
    const std::int64_t entry = sample_at(run, runs.count, entries - runs.length) + i % runs.length;
    return static_cast<std::uint64_t>(run) << key_bits | static_cast<std::uint32_t>(key_of(entry));
  });
  auto spare = allocate<std::uint64_t>(executor, count);
  executor.sort(
      keys, spare, count, 0,
      key_bits + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(runs.count - 1))));
  const std::uint64_t* const sorted = keys.data();
  const std::int64_t distinct = executor.sum(
      count, [=] BITSPMV_TASK(std::int64_t i) { return i == 0 || sorted[i] != sorted[i - 1]; });
  return static_cast<double>(distinct) / static_cast<double>(runs.count);
}

}  // namespace bitspmv::detail
