// Predicts what scattered reads of x cost a product, and what an arrangement would save.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/planning/sampling.hpp"
#include "format/planning/steps.hpp"

namespace bitspmv::detail {

/// Times are in nanoseconds: of a busy H100, and of one core of a Zen 3.
struct ReadCosts {
  int line_bytes;          ///< what one read fetches
  SampledRuns runs;        ///< a run's reads can meet in the nearest cache
  double near_bytes;       ///< a smaller x stays in that cache
  double cached_share;     ///< of the last cache, that x can keep beside the streaming matrix
  double per_line;         ///< from that cache
  double per_missed_line;  ///< more, from memory
  double per_slab_row;     ///< for each further slab
  double per_moved_row;    ///< at least, to or from the new order
  double per_launch;
};

inline constexpr ReadCosts gpu_reads{32, {32, 1024}, 256e3, 0.45, 0.009, 0.016, 0.007, 0.013, 3000};
inline constexpr ReadCosts cpu_reads{64, {8, 8192}, 1e6, 0.2, 2.2, 4, 3, 4.5, 5000};
/// Of a Zen 5. Cores with AVX-512 have a larger L2, and keep more misses in flight.
inline constexpr ReadCosts avx512_reads{64, {8, 8192}, 1e6, 0.2, 1.3, 4, 3, 4.5, 5000};

inline ReadCosts read_costs_of(Device device) {
  if (device == Device::cuda) return gpu_reads;
  return instruction_set() == InstructionSet::avx512 ? avx512_reads : cpu_reads;
}

class ReadModel {
 public:
  ReadModel(const Pattern& pattern, const ValueForm& form, const Recipe& recipe)
      : costs_(read_costs_of(recipe.options.device)),
        element_bytes_(value_bytes(recipe.type)),
        entries_(static_cast<double>(pattern.entries)),
        rows_(pattern.rows),
        x_bytes_(element_bytes_ * static_cast<double>(pattern.cols)),
        cached_bytes_(costs_.cached_share * recipe.room.cache_bytes),
        streaming_(entries_ * (form.code_bytes + 4) /
                   cost_model_for(pattern, form, recipe).bytes_per_nanosecond()) {}

  [[nodiscard]] bool may_be_scattered() const {
    return x_bytes_ > costs_.near_bytes && entries_ >= min_entries;
  }
  [[nodiscard]] double x_bytes() const { return x_bytes_; }

  /// The lines of x that are fetched, for each entry.
  template <class Executor>
  double sample_lines(Executor& executor, const Pattern pattern) const {
    const int line = costs_.line_bytes / element_bytes_;
    return distinct_in_a_run(
               executor, pattern.entries, costs_.runs,
               [=] BITSPMV_TASK(std::int64_t i) { return pattern.column(i) / line; }) /
           static_cast<double>(costs_.runs.length);
  }

  /// The bytes of x over which the reads of one moment are spread.
  template <class Executor>
  double sample_spread(Executor& executor, const Pattern pattern) const {
    constexpr std::int32_t regions = 512;
    const std::int32_t region = pattern.cols / regions + 1;
    return distinct_in_a_run(
               executor, pattern.entries, {8, 8192},
               [=] BITSPMV_TASK(std::int64_t i) { return pattern.column(i) / region; }) *
           region * element_bytes_;
  }

  [[nodiscard]] double time(double lines, double spread) const {
    return overlapped(streaming_, lines * entries_ * per_line(spread));
  }
  [[nodiscard]] double time_reordered(double lines) const {
    return time(lines, 0) +
           2 * (rows_ * std::max(per_line(x_bytes_), costs_.per_moved_row) + costs_.per_launch);
  }
  [[nodiscard]] double time_in_slabs(double lines, double spread, int slabs) const {
    return time(lines, std::min(spread, x_bytes_ / slabs)) +
           (slabs - 1) * (rows_ * costs_.per_slab_row + costs_.per_launch);
  }

 private:
  static constexpr double min_entries = 1 << 20;

  [[nodiscard]] double per_line(double spread) const {
    return costs_.per_line +
           costs_.per_missed_line * (1 - cached_bytes_ / std::max(spread, cached_bytes_));
  }

  ReadCosts costs_;
  int element_bytes_;
  double entries_;
  double rows_;
  double x_bytes_;
  double cached_bytes_;
  double streaming_;
};

}  // namespace bitspmv::detail
