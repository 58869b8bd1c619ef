#include "format/planner.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "support/parallel.hpp"

namespace bitspmv::detail {
namespace {

/// Segments come first: they suit every panel, and they win ties.
constexpr std::array kinds{Blocks::segment, Blocks::band, Blocks::tile};

/// Counting a kind that does not suit a panel is slow, so a sample of the strips comes first. The
/// step is odd so that it does not fall in with a grid's period.
constexpr int sample_step = 17;
constexpr double hopeless_ratio = 2.0;

constexpr double never = std::numeric_limits<double>::infinity();

thread_local const std::vector<Blocks>* imposed_kinds = nullptr;

struct Cost {
  double panel_time = never;
  double start_time = 0;
};
using PanelCosts = std::array<Cost, kinds.size()>;

PanelCosts cost_panel(const PlannerInput& input, std::int64_t panel) {
  const auto count = [&](Blocks kind, int step) {
    return count_panel(input.pattern, panel, kind, input.min_room_to_split, step);
  };
  const auto time_per_item = [&](const PanelCounts& counts, Blocks kind) {
    return input.model.panel_time(counts, kind) / static_cast<double>(counts.entries + counts.rows);
  };
  PanelCosts costs;
  double best_per_item = never;
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    const Blocks kind = kinds[k];
    if (k > 0 && time_per_item(count(kind, sample_step), kind) > hopeless_ratio * best_per_item) {
      continue;
    }
    const PanelCounts counts = count(kind, 1);
    costs[k] = {input.model.panel_time(counts, kind), input.model.start_time(counts, kind)};
    best_per_item = std::min(best_per_item, time_per_item(counts, kind));
  }
  return costs;
}

/// The index of the panel's fastest kind among those in the bit set `allowed`.
std::size_t fastest_kind(const PanelCosts& costs, unsigned allowed) {
  std::size_t best = kinds.size();
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    if ((allowed >> k & 1U) == 0) continue;
    if (best == kinds.size() || costs[k].panel_time < costs[best].panel_time) best = k;
  }
  return best;
}

double total_time(const std::vector<PanelCosts>& panels, unsigned allowed) {
  double total = 0;
  std::array<double, kinds.size()> start_times{};
  for (const PanelCosts& costs : panels) {
    const std::size_t k = fastest_kind(costs, allowed);
    total += costs[k].panel_time;
    start_times[k] = std::max(start_times[k], costs[k].start_time);
  }
  for (const double time : start_times) total += time;
  return total;
}

/// Each kind in use costs a launch, so this tries every set of kinds.
unsigned fastest_set(const std::vector<PanelCosts>& panels) {
  unsigned best = 1;
  double best_time = never;
  for (unsigned allowed = 1; allowed < 1U << kinds.size(); ++allowed) {
    const double time = total_time(panels, allowed);
    if (time < best_time) {
      best = allowed;
      best_time = time;
    }
  }
  return best;
}

}  // namespace

std::vector<Blocks> plan_panels(const PlannerInput& input) {
  std::vector<Blocks> plan(input.pattern.panels(), input.blocks);
  if (input.blocks != Blocks::automatic) return plan;
  if (imposed_kinds != nullptr) {
    for (std::size_t p = 0; p < plan.size(); ++p) {
      plan[p] = (*imposed_kinds)[p % imposed_kinds->size()];
    }
    return plan;
  }
  std::vector<PanelCosts> costs(plan.size());
  for_each_index(std::ssize(plan), 1, input.threads,
                 [&](std::int64_t panel) { costs[panel] = cost_panel(input, panel); });
  const unsigned allowed = fastest_set(costs);
  for (std::size_t p = 0; p < plan.size(); ++p) plan[p] = kinds[fastest_kind(costs[p], allowed)];
  return plan;
}

ScopedPanelKinds::ScopedPanelKinds(std::vector<Blocks> panel_kinds)
    : kinds_(std::move(panel_kinds)), outer_(std::exchange(imposed_kinds, &kinds_)) {}

ScopedPanelKinds::~ScopedPanelKinds() { imposed_kinds = outer_; }

}  // namespace bitspmv::detail
