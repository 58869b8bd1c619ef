// Chooses and makes an arrangement, for a matrix whose reads of x are scattered.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "format/arrangement/read_model.hpp"
#include "format/arrangement/slabs.hpp"

namespace bitspmv::detail {

/// With no slabs, the matrix stays as it is.
struct Arrangement {
  std::vector<SortedCsr> slabs{};
  Array<std::int32_t> originals{};
  Array<std::int32_t> places{};
};

inline Arrangement as_arrangement(Reordered reordered) {
  Arrangement arrangement{{}, std::move(reordered.originals), std::move(reordered.places)};
  arrangement.slabs.push_back(std::move(reordered.csr));
  return arrangement;
}

/// It is only a model, so an arrangement must promise this share of the time, or less.
inline constexpr double most_arranged_time = 0.88;

inline int best_slab_count(const ReadModel& model, double lines, double spread) {
  constexpr int max_slabs = 32;
  int best = 1;
  for (int slabs = 2; slabs <= max_slabs; ++slabs) {
    if (model.time_in_slabs(lines, spread, slabs) < model.time_in_slabs(lines, spread, best))
      best = slabs;
  }
  return best;
}

template <class Executor>
Arrangement choose_arrangement(Executor& executor, const Pattern& pattern,
                               const EntrySources& sources, const ReadModel& model,
                               bool may_reorder, const Recipe& recipe) {
  // A well-ordered mesh fetches about `ordered_lines`. Under `scattered_lines` there is no gain.
  constexpr double ordered_lines = 0.15;
  constexpr double scattered_lines = 0.45;
  constexpr double least_cohesion = 0.15;
  const auto pays = [&](const Step& step, double before, double after) {
    return after < most_arranged_time * before &&
           step.pays(before - after, pattern.entries, recipe);
  };
  if (!pays(steps::slabs, model.time(1, model.x_bytes()), model.time(0, 0))) return {};
  const double lines = model.sample_lines(executor, pattern);
  if (lines < scattered_lines) return {};
  const double spread = model.sample_spread(executor, pattern);
  const double before = model.time(lines, spread);

  if (may_reorder && pays(steps::reordering, before, model.time_reordered(ordered_lines))) {
    std::optional<Reordered> reordered = reorder(executor, pattern, sources, least_cohesion);
    if (reordered) {
      const double left = model.sample_lines(executor, reordered->csr.pattern);
      if (left < lines / 2 && model.time_reordered(left) < most_arranged_time * before) {
        return as_arrangement(std::move(*reordered));
      }
    }
  }
  const int slabs = recipe.imposed.slabs.value_or(best_slab_count(model, lines, spread));
  if (!pays(steps::slabs, before, model.time_in_slabs(lines, spread, slabs))) return {};
  return {cut_into_slabs(executor, pattern, sources, slabs)};
}

template <class Executor>
Arrangement arrange(Executor& executor, const Pattern& pattern, const EntrySources& sources,
                    const ValueForm& form, const Recipe& recipe) {
  if (pattern.entries == 0) return {};
  const Imposed& imposed = recipe.imposed;
  // x and y in the new order are scratch, which an atomic matrix has none of.
  const bool may_reorder = pattern.rows == pattern.cols && imposed.reordering.value_or(true) &&
                           recipe.options.accumulate == Accumulate::segmented;
  if (may_reorder && imposed.reordering) {
    if (auto reordered = reorder(executor, pattern, sources, std::nullopt)) {
      return as_arrangement(std::move(*reordered));
    }
  }
  if (imposed.slabs > 1) return {cut_into_slabs(executor, pattern, sources, *imposed.slabs)};
  const Blocks asked = recipe.options.blocks;
  const ReadModel model(pattern, form, recipe);
  if ((asked != Blocks::automatic && asked != Blocks::segment) || !model.may_be_scattered())
    return {};
  return choose_arrangement(executor, pattern, sources, model, may_reorder, recipe);
}

}  // namespace bitspmv::detail
