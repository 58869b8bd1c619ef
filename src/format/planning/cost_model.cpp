#include "format/planning/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace bitspmv::detail {
namespace {

struct Bandwidth {
  double bytes_per_nanosecond;
  double cache_speedup;  ///< of that rate, for the smallest matrices
};

constexpr Bandwidth of_gpu{3200, 2.3};
constexpr Bandwidth of_core{14, 2.2};

double uncached_share(const CostModel& model) {
  constexpr int index_bytes = 2;
  const std::int64_t footprint = model.entries * (model.form.code_bytes + index_bytes) +
                                 model.elements * value_bytes(model.type);
  return std::min(1.0, static_cast<double>(footprint) / uncached_bytes);
}

struct NamedTimes {
  const char* name;
  KindTimes KindCosts::*member;
};

NamedTimes times_for(const CostModel& model) {
  if (model.device == Device::cuda) return {"gpu", &KindCosts::gpu};
  const bool is_plain = model.instructions == InstructionSet::plain;
  if (parts_of(model.type) == 2) {
    return is_plain ? NamedTimes{"complex", &KindCosts::complex}
                    : NamedTimes{"complex_avx2", &KindCosts::complex_avx2};
  }
  if (model.instructions == InstructionSet::avx512) return {"avx512", &KindCosts::avx512};
  return is_plain ? NamedTimes{"plain", &KindCosts::plain} : NamedTimes{"avx2", &KindCosts::avx2};
}

}  // namespace

double overlapped(double a, double b) {
  return std::sqrt(std::sqrt(a * a * a * a + b * b * b * b));
}

double CostModel::bytes_per_nanosecond() const {
  const Bandwidth& memory = device == Device::cuda ? of_gpu : of_core;
  return memory.bytes_per_nanosecond * std::lerp(memory.cache_speedup, 1.0, uncached_share(*this));
}

bool CostModel::is_cached() const { return uncached_share(*this) < 0.5; }

const char* CostModel::name_of_times() const { return times_for(*this).name; }

double CostModel::panel_time(const PanelCounts& counts, const KindCosts& kind) const {
  const PanelTimes times = panel_times(counts, kind);
  return overlapped(times.memory, times.work);
}

PanelTimes CostModel::panel_times(const PanelCounts& counts, const KindCosts& kind) const {
  const KindTimes& times = kind.*times_for(*this).member;
  // A GPU fetches 32 bytes at a time, and skips what a band's bitmap leaves out; the CPU does not.
  const std::int64_t skipped =
      device == Device::cuda ? 4 * counts.empty_quads * form.code_bytes : 0;
  const auto bytes = static_cast<double>(kind.stored_bytes(counts, form) - skipped +
                                         2 * counts.rows * value_bytes(type));
  double work = static_cast<double>(counts.entries) *
                    (times.per_entry + (form.looks_up ? times.per_table_entry : 0)) +
                static_cast<double>(counts.rows) * times.per_row +
                static_cast<double>(counts.units) * times.per_unit +
                static_cast<double>(counts.ragged_units) * times.per_ragged_unit +
                static_cast<double>(counts.blocks) * times.per_block;
  if (type == ValueType::f32) work *= times.float_factor;
  if (form.code_bytes == 0) work *= times.uniform_factor;
  const PanelTimes whole{bytes / bytes_per_nanosecond(), work};
  if (mirrored_share == 0 || kind.mirrored_unit_bytes == 0) return whole;
  const double saved = mirrored_share * static_cast<double>(counts.codes() * form.code_bytes) -
                       static_cast<double>(counts.units * kind.mirrored_unit_bytes);
  const PanelTimes mirrored{(bytes - saved) / bytes_per_nanosecond(), work * times.mirrored_factor,
                            true};
  return overlapped(mirrored.memory, mirrored.work) < overlapped(whole.memory, whole.work)
             ? mirrored
             : whole;
}

double CostModel::start_time(const PanelCounts& counts, const KindCosts& kind) const {
  const KindTimes& times = kind.*times_for(*this).member;
  const double load = std::min(1.0, static_cast<double>(entries) / entries_that_fill_a_gpu);
  return times.launch + (counts.shared_blocks > 0 ? times.join : 0) +
         static_cast<double>(counts.longest_block) *
             std::lerp(times.per_serial_unit, times.per_serial_unit_when_full, load);
}

}  // namespace bitspmv::detail
