#include "format/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace bitspmv::detail {
namespace {

/// Nanoseconds for one kind on one device.
struct KindCosts {
  // Arithmetic and cache traffic, which overlap the wait for memory. They are for doubles.
  double per_entry = 0;
  double per_unit = 0;
  double per_ragged_diagonal = 0;
  double per_block = 0;
  double float_factor = 1;
  double uniform_factor = 1;  ///< with no values to load

  // Once for the kind. A warp takes its block's units in turn, and each turn takes longer when
  // other warps are queueing too.
  double launch = 0;
  double join = 0;
  double per_serial_unit = 0;
  double per_serial_unit_when_full = 0;
};

struct DeviceCosts {
  double bytes_per_nanosecond;
  double cache_speedup = 1;  ///< of that rate, for the smallest matrices
  KindCosts tile;
  KindCosts band;
  KindCosts segment;

  [[nodiscard]] const KindCosts& of(Blocks kind) const {
    if (kind == Blocks::tile) return tile;
    return kind == Blocks::band ? band : segment;
  }
};

// A least-squares fit to the times of forced kinds on an H100, from 10 thousand entries to 50
// million. It is within about 10%.
constexpr DeviceCosts gpu_costs{
    .bytes_per_nanosecond = 3200,
    .cache_speedup = 2.3,
    .tile = {.per_unit = 0.042,
             .per_block = 0.18,
             .float_factor = 0.67,
             .uniform_factor = 0.43,
             .launch = 1000,
             .join = 1000,
             .per_serial_unit = 38,
             .per_serial_unit_when_full = 130},
    .band = {.per_unit = 0.023,
             .per_block = 0.16,
             .float_factor = 0.88,
             .launch = 1060,
             .join = 1000,
             .per_serial_unit = 15,
             .per_serial_unit_when_full = 58},
    .segment = {.per_block = 0.6, .float_factor = 0.65, .launch = 1400, .join = 1000}};

/// From this size on, nothing of a matrix is still in the cache at the next product.
constexpr double uncached_bytes = 40e6;

// Estimates for one core. Tiles are visited bit by bit, and a ragged diagonal run by run.
constexpr DeviceCosts cpu_costs{
    .bytes_per_nanosecond = 14,
    .tile = {.per_entry = 1.6, .per_unit = 4, .per_block = 10},
    .band = {.per_unit = 12, .per_ragged_diagonal = 25, .per_block = 25},
    .segment = {.per_entry = 0.9, .per_unit = 50, .per_block = 60}};

const DeviceCosts& costs_of(Device device) {
  return device == Device::cuda ? gpu_costs : cpu_costs;
}

/// The larger of two times, and somewhat more when they are close, since they never overlap fully.
double overlapped(double a, double b) {
  return std::sqrt(std::sqrt(a * a * a * a + b * b * b * b));
}

}  // namespace

double CostModel::panel_time(const PanelCounts& counts, Blocks kind) const {
  const KindCosts& costs = costs_of(device).of(kind);
  // A GPU fetches 32 bytes at a time, and skips what a band's bitmap leaves out; the CPU does not.
  const std::int64_t skipped = device == Device::cuda ? 4 * counts.empty_quads * code_size : 0;
  const auto bytes = static_cast<double>(stored_bytes(counts, kind, code_size) - skipped +
                                         2 * counts.rows * element_size);
  double work = static_cast<double>(counts.entries) * costs.per_entry +
                static_cast<double>(counts.units) * costs.per_unit +
                static_cast<double>(counts.ragged_diagonals) * costs.per_ragged_diagonal +
                static_cast<double>(counts.blocks) * costs.per_block;
  if (element_size == sizeof(float)) work *= costs.float_factor;
  if (code_size == 0) work *= costs.uniform_factor;
  const double uncached = std::min(1.0, static_cast<double>(footprint) / uncached_bytes);
  const double rate = costs_of(device).bytes_per_nanosecond *
                      std::lerp(costs_of(device).cache_speedup, 1.0, uncached);
  return overlapped(bytes / rate, work);
}

double CostModel::start_time(const PanelCounts& counts, Blocks kind) const {
  const KindCosts& costs = costs_of(device).of(kind);
  const double load = std::min(1.0, static_cast<double>(entries) / entries_that_fill_a_gpu);
  return costs.launch + (counts.shared_blocks > 0 ? costs.join : 0) +
         static_cast<double>(counts.longest_block) *
             std::lerp(costs.per_serial_unit, costs.per_serial_unit_when_full, load);
}

}  // namespace bitspmv::detail
