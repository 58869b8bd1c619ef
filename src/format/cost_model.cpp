#include "format/cost_model.hpp"

#include <algorithm>

namespace bitspmv::detail {
namespace {

/// Nanoseconds of arithmetic and cache traffic, which overlap the wait for memory.
struct Work {
  double per_entry;
  double per_unit;
  double per_block;
};

struct DeviceCosts {
  double bytes_per_nanosecond;
  Work tile;
  Work band;
  Work segment;
};

// An H100, and one core of a Zen 3.
constexpr DeviceCosts gpu_costs{3100, {0, 0.042, 0.2}, {0, 0.029, 0.185}, {0, 0.05, 0.55}};
constexpr DeviceCosts cpu_costs{14, {1.6, 4, 10}, {0, 20, 25}, {0.9, 50, 60}};

constexpr double gpu_launch_time = 1700;
constexpr double gpu_join_time = 700;
constexpr double gpu_time_per_serial_unit = 35;

}  // namespace

double CostModel::panel_time(const PanelCounts& counts, Blocks kind) const {
  const DeviceCosts& costs = device == Device::cuda ? gpu_costs : cpu_costs;
  const Work& work =
      kind == Blocks::tile ? costs.tile : (kind == Blocks::band ? costs.band : costs.segment);
  const auto bytes =
      static_cast<double>(stored_bytes(counts, kind, code_size) + 2 * counts.rows * element_size);
  const double memory_time = bytes / costs.bytes_per_nanosecond;
  const double work_time = static_cast<double>(counts.entries) * work.per_entry +
                           static_cast<double>(counts.units) * work.per_unit +
                           static_cast<double>(counts.blocks) * work.per_block;
  return std::max(memory_time, work_time) + 0.1 * std::min(memory_time, work_time);
}

double CostModel::start_time(const PanelCounts& counts, Blocks /*kind*/) const {
  if (device == Device::cpu) return 0;
  return gpu_launch_time + (counts.shared_blocks > 0 ? gpu_join_time : 0) +
         static_cast<double>(counts.longest_block) * gpu_time_per_serial_unit;
}

}  // namespace bitspmv::detail
