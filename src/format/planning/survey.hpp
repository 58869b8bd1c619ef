// Counts a matrix for the planner, and keeps for the builders the counts of what it chose.
#pragma once

#include <numeric>
#include <vector>

#include "format/all_kinds.hpp"
#include "format/planning/planner.hpp"
#include "format/planning/steps.hpp"

namespace bitspmv::detail {

template <class Kind>
using CountsOf = Counts<typename Kind::Builder::Detail>;

struct Survey {
  std::vector<KindId> kinds{};  ///< of each panel
  PerKind<CountsOf> counts{};   ///< of each kind's own panels
};

template <class Executor>
void plan_panels(Executor& executor, const Pattern& pattern, const CostModel& model,
                 const Recipe& recipe, Survey& survey) {
  PanelList all(pattern.panels());
  std::iota(all.begin(), all.end(), 0);
  Planner planner(model, pattern.panels());
  const auto count_kind = [&]<class Kind>(Kind kind) {
    static_assert(id_of(Kind{}) + 1 < Kinds::size || Kind::Builder::suits_every_panel);
    const auto count = [&](const PanelList& panels, Counting counting) {
      return Kind::Builder::count(executor, pattern, panels, counting, model.device);
    };
    const KindCosts& costs = Kind::Costs::model;
    if (!Kind::Builder::suits(pattern, model, recipe)) return;
    const PanelList hopeful =
        Kind::Builder::suits_every_panel
            ? all
            : planner.worth_counting(costs, count(all, Counting::sample).of_panels);
    survey.counts[kind] = count(hopeful, Counting::if_promising);
    planner.add_counts(id_of(kind), costs, hopeful, survey.counts[kind].of_panels);
  };
  // Backwards, since the last kind suits every panel and so gives the others a time to beat.
  for (KindId id = Kinds::size - 1; id >= 0; --id) Kinds::with(id, count_kind);
  survey.kinds = planner.choose();
}

template <class Executor>
Survey survey_panels(Executor& executor, const Pattern& pattern, const CostModel& model,
                     const Recipe& recipe) {
  const Device device = recipe.options.device;
  std::vector<KindId> given = recipe.imposed.panel_kinds;
  if (given.empty() && recipe.options.blocks != Blocks::automatic) {
    given.push_back(forced_kind(recipe.options.blocks));
  }
  Survey survey;
  if (given.empty()) {
    plan_panels(executor, pattern, model, recipe, survey);
  } else {
    for (std::int64_t p = 0; p < pattern.panels(); ++p) {
      survey.kinds.push_back(given[p % given.size()]);
    }
  }
  Kinds::for_each([&]<class Kind>(Kind kind) {
    PanelList chosen;
    for (std::int32_t p = 0; p < std::ssize(survey.kinds); ++p) {
      if (survey.kinds[p] == id_of(kind)) chosen.push_back(p);
    }
    CountsOf<Kind>& counts = survey.counts[kind];
    if (counts.panels.list == chosen) return;
    counts = {};  // frees the old counts before the new ones are allocated
    if (chosen.empty()) return;
    counts = Kind::Builder::count(executor, pattern, chosen, Counting::everything, device);
  });
  return survey;
}

/// The public plan's row ranges. Neighbouring panels with the same `reported_as` are merged.
inline std::vector<RowRange> row_ranges(const Survey& survey) {
  const PanelCounts* next[Kinds::size];
  Kinds::for_each([&](auto kind) { next[id_of(kind)] = survey.counts[kind].of_panels.data(); });
  std::vector<RowRange> ranges;
  std::int64_t row = 0;
  for (const KindId id : survey.kinds) {
    const PanelCounts& counts = *next[id]++;
    if (ranges.empty() || ranges.back().kind != reported_as(id)) {
      ranges.push_back({.first_row = row, .kind = reported_as(id)});
    }
    ranges.back().rows += counts.rows;
    ranges.back().entries += counts.entries;
    row += counts.rows;
  }
  return ranges;
}

}  // namespace bitspmv::detail
