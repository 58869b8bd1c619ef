#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "format/planning/estimate.hpp"
#include "format/planning/survey.hpp"

namespace bitspmv::detail {

inline double items_of(const PanelCounts& counts) {
  return static_cast<double>(counts.entries + counts.rows);
}

/// It counts as the planner does: in full where the kind has a chance, and a sample elsewhere.
/// `whole` and `fallback` are of the last kind, which suits every panel.
template <class Kind, class Executor>
KindEstimate estimate_kind(Executor& executor, const Pattern& pattern, const CostModel& model,
                           std::span<const PanelCounts> whole, const KindCosts& fallback) {
  const KindCosts& costs = Kind::Costs::model;
  const auto count = [&](const PanelList& panels, Counting counting) {
    return Kind::Builder::count(executor, pattern, panels, counting, model.device).of_panels;
  };
  PanelList all(whole.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<PanelCounts> counts = count(all, Counting::sample);

  Planner planner(model, std::ssize(whole));
  planner.add_counts(Kinds::size - 1, fallback, all, whole);
  const PanelList hopeful =
      Kind::Builder::suits_every_panel ? PanelList() : planner.worth_counting(costs, counts);
  const std::vector<PanelCounts> full = count(hopeful, Counting::if_promising);
  KindEstimate estimate{Kind::reported_as};
  for (std::size_t i = 0; i < hopeful.size(); ++i) {
    if (full[i].entries == whole[hopeful[i]].entries) {
      counts[hopeful[i]] = full[i];
    } else {
      estimate.ruled_out_entries += whole[hopeful[i]].entries;
    }
  }

  for (std::size_t p = 0; p < counts.size(); ++p) {
    const double scale = items_of(whole[p]) / items_of(counts[p]);
    const PanelTimes times = model.panel_times(counts[p], costs);
    estimate.bytes += scale * static_cast<double>(costs.stored_bytes(counts[p], model.form));
    estimate.nanoseconds += scale * model.panel_time(counts[p], costs);
    estimate.overlapping.memory += scale * times.memory;
    estimate.overlapping.work += scale * times.work;
    estimate.start_nanoseconds =
        std::max(estimate.start_nanoseconds, model.start_time(counts[p], costs));
  }
  estimate.nanoseconds += estimate.start_nanoseconds;
  return estimate;
}

template <class Executor>
std::vector<KindEstimate> estimate_each_kind(Executor& executor, const Pattern& pattern,
                                             const CostModel& model, const Recipe& recipe) {
  PanelList all(pattern.panels());
  std::iota(all.begin(), all.end(), 0);
  std::vector<KindEstimate> estimates;
  Kinds::with(Kinds::size - 1, [&]<class Last>(Last) {
    const auto whole =
        Last::Builder::count(executor, pattern, all, Counting::everything, model.device).of_panels;
    Kinds::for_each([&]<class Kind>(Kind) {
      if (!Kind::Builder::suits(pattern, model, recipe)) return;
      const KindEstimate own =
          estimate_kind<Kind>(executor, pattern, model, whole, Last::Costs::model);
      const auto alike = std::ranges::find(estimates, own.kind, &KindEstimate::kind);
      if (alike == estimates.end()) {
        estimates.push_back(own);
      } else if (own.nanoseconds < alike->nanoseconds) {
        *alike = own;
      }
    });
  });
  return estimates;
}

}  // namespace bitspmv::detail
