// Estimates which way of a product with several vectors is faster on the CPU. The choice changes
// the last bits, so it must not depend on the threads.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/all_kinds.hpp"
#include "format/blocked_matrix.hpp"
#include "format/planning/cost_model.hpp"
#include "kernels/cpu/kernel_table.hpp"
#include "support/instruction_set.hpp"

namespace bitspmv::detail {

class ManyCosts {
 public:
  ManyCosts(const BlockedMatrix& matrix, bool has_half_rounds)
      : has_half_rounds_(has_half_rounds),
        x_bytes_(std::int64_t{matrix.cols} * value_bytes(matrix.codes.type)) {
    const CostModel model{Device::cpu,
                          matrix.codes.type,
                          matrix.codes.form,
                          matrix.entries,
                          std::int64_t{matrix.rows} + matrix.cols,
                          instruction_set()};
    for (const Slab& slab : matrix.slabs) {
      Kinds::for_each([&]<class Kind>(Kind kind) {
        const PanelCounts& counts = slab.counts[id_of(kind)];
        const PanelCounts as_segments{.rows = counts.rows,
                                      .entries = counts.entries,
                                      .blocks = counts.entries / segment_entries};
        vector_work_ += model.panel_times(counts, Kind::Costs::model).work;
        round_work_ += Kind::Costs::cpu_round_factor *
                       model.panel_times(as_segments, Segments::Costs::model).work;
      });
    }
    is_cached_ = model.is_cached();
    matrix_time_ = static_cast<double>(matrix.plan.bytes) / model.bytes_per_nanosecond();
    const double element_time = value_bytes(matrix.codes.type) / model.bytes_per_nanosecond();
    x_time_ = element_time * matrix.cols;
    y_time_ = element_time * matrix.rows;
  }

  [[nodiscard]] bool is_cached() const { return is_cached_; }

  /// `passes` is how often the matrix is read from memory.
  [[nodiscard]] double by_vectors(int vectors, int passes) const {
    return with_memory(vectors * vector_work_, vectors, passes);
  }

  /// Of `vectors` out of `all` that are stored by rows, into columns and back.
  [[nodiscard]] double copying_some(int vectors, int all, bool copies_x, bool copies_y) const {
    // However few they are, they take a cache line from each row.
    const int touched = vectors == 0 ? 0 : std::max(vectors, std::min(all, cpu::half_lanes));
    return copying(touched, copies_x, copies_y, true);
  }

  [[nodiscard]] double by_rows(int vectors, int width, bool copies_x, bool spreads_y) const {
    const int slices = vectors / width;
    const double rounds = slices * rounds_for(width) + rounds_for(vectors % width);
    const auto passes = divide_up<std::int64_t>(vectors, width);
    // A core's cache may hold one vector, and yet not a round of them.
    constexpr double spill_factor = 1.25;
    const bool spills = x_bytes_ <= cpu::cached_x_bytes &&
                        x_bytes_ * std::min(vectors, cpu::pack_lanes) > cpu::cached_x_bytes;
    const double work = rounds * round_work_ * (spills ? spill_factor : 1);
    // Threads share a copy only if there are too few slices to give each its own.
    return caution *
           (with_memory(work, vectors, passes) + copying(vectors, copies_x, spreads_y, slices < 2));
  }

  /// Whether taking turns is likely to beat one product after another. Where a core's work is the
  /// limit, it saves nothing, and the vectors only push each other from the cache.
  [[nodiscard]] bool gains_by_turns(int vectors) const {
    return is_cached_ || caution * by_vectors(vectors, 1) < by_vectors(vectors, vectors);
  }

 private:
  /// These are only estimates, so a way must clearly beat a product for each vector.
  static constexpr double caution = 1.15;

  /// The work of one slice, counted in rounds of a whole pack.
  [[nodiscard]] double rounds_for(int vectors) const {
    constexpr double half_round = 0.45;
    if (has_half_rounds_ && vectors > 0 && vectors <= cpu::half_lanes) return half_round;
    return divide_up(vectors, cpu::pack_lanes);
  }

  [[nodiscard]] double copying(int vectors, bool copies_x, bool copies_y, bool is_shared) const {
    // A small copy goes from one core's cache to another's, which is no faster than memory.
    constexpr double between_cores = 2.75;
    return 2.0 * vectors * ((copies_x ? x_time_ : 0) + (copies_y ? y_time_ : 0)) *
           (is_cached_ && is_shared ? between_cores : 1);
  }

  [[nodiscard]] double with_memory(double work, int vectors, std::int64_t passes) const {
    return overlapped(work,
                      static_cast<double>(passes) * matrix_time_ + vectors * (x_time_ + y_time_));
  }

  bool has_half_rounds_;
  bool is_cached_;
  std::int64_t x_bytes_;
  // In nanoseconds on one core.
  double vector_work_ = 0;
  double round_work_ = 0;
  double matrix_time_;
  double x_time_;
  double y_time_;
};

}  // namespace bitspmv::detail
