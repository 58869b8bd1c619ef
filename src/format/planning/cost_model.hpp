// Predicts a product's time from counts alone, so that a matrix always gets the same plan.
#pragma once

#include "bitspmv/options.hpp"
#include "format/planning/panel_counts.hpp"
#include "format/values/codes.hpp"
#include "support/instruction_set.hpp"

namespace bitspmv::detail {

/// With fewer entries, a GPU's product is bound by latency, not by bandwidth.
inline constexpr std::int64_t entries_that_fill_a_gpu = 1 << 21;

/// Nanoseconds for one kind on one device.
struct KindTimes {
  // Arithmetic and cache traffic, which overlap the wait for memory. They are for doubles.
  double per_entry = 0;
  double per_row = 0;
  double per_unit = 0;
  double per_ragged_unit = 0;
  double per_block = 0;
  double float_factor = 1;     ///< multiplies all that if the vectors are floats
  double uniform_factor = 1;   ///< multiplies it if there are no codes to load
  double mirrored_factor = 1;  ///< multiplies it in a mirrored layout
  double per_table_entry = 0;  ///< for looking a code up

  // Paid once for each kind in use. The `serial` times are for each unit of the longest block,
  // which one warp takes in sequence; they grow when the GPU is full.
  double launch = 0;
  double join = 0;
  double per_serial_unit = 0;
  double per_serial_unit_when_full = 0;
};

/// Least-squares fits to products timed with the kind forced. The GPU's are from an H100, for 10
/// thousand to 50 million entries, and are within about 10%. The others are from one core, with the
/// data cached, and are within about 15%: Sapphire Rapids for AVX-512, and Zen 3 for the rest.
struct KindCosts {
  std::int64_t block_bytes;
  std::int64_t unit_bytes;
  std::int64_t mirrored_unit_bytes = 0;  ///< more in a mirrored layout; 0 if the kind has none
  KindTimes gpu;
  KindTimes plain;
  KindTimes complex;
  KindTimes complex_avx2;
  KindTimes avx2;
  KindTimes avx512;

  /// Of the blocks and their codes.
  [[nodiscard]] std::int64_t stored_bytes(const PanelCounts& counts, const ValueForm& form) const {
    return counts.blocks * block_bytes + counts.units * unit_bytes +
           counts.codes() * form.code_bytes;
  }
};

/// From this size on, nothing of a matrix is still in the cache at the next product.
inline constexpr double uncached_bytes = 40e6;

/// Nanoseconds that overlap.
struct PanelTimes {
  double memory = 0;
  double work = 0;
  bool is_mirrored = false;
};

/// The larger of two times, and somewhat more when they are close, since they never overlap fully.
[[nodiscard]] double overlapped(double a, double b);

struct CostModel {
  Device device;
  ValueType type;  ///< of the vectors
  ValueForm form;
  std::int64_t entries;         ///< of the whole matrix
  std::int64_t elements;        ///< of x and y together
  InstructionSet instructions;  ///< of the CPU
  double mirrored_share = 0;    ///< of the codes, in the kinds that can be mirrored

  [[nodiscard]] double bytes_per_nanosecond() const;
  /// Whether products find much of the matrix still in the cache.
  [[nodiscard]] bool is_cached() const;
  /// Which of a `KindCosts`' times apply, by the member's name.
  [[nodiscard]] const char* name_of_times() const;

  /// The panel's share of the time of a busy device, in nanoseconds.
  [[nodiscard]] double panel_time(const PanelCounts& counts, const KindCosts& kind) const;

  /// With mirrored values if the matrix may have them, and they are faster.
  [[nodiscard]] PanelTimes panel_times(const PanelCounts& counts, const KindCosts& kind) const;

  /// What a kind costs once, however few blocks it has: its launch, and the wait for its slowest
  /// block. The planner takes the maximum of this over the kind's panels.
  [[nodiscard]] double start_time(const PanelCounts& counts, const KindCosts& kind) const;
};

}  // namespace bitspmv::detail
