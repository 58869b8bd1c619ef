// Decides, from samples, whether large codes will become local tables or be mirrored.
#pragma once

#include <cstdint>

#include "format/planning/sampling.hpp"
#include "format/planning/steps.hpp"
#include "format/values/codec_choice.hpp"

namespace bitspmv::detail {

/// At most one of the two is taken.
struct ValueSteps {
  double most_table_share =
      0;                      ///< values in local tables, for each code, that still pay; 0 for none
  double mirrored_share = 0;  ///< of the entries; 0 for no mirroring
  std::int64_t reach = 0;     ///< see `Mirroring`
  double least_mirrored_share = 0;
};

template <class Executor>
double plan_local_tables(Executor& executor, const Pattern& pattern, const CodeWriter writer,
                         const CostModel& model, const Recipe& recipe) {
  if (parts_of(recipe.type) == 2 || recipe.options.updatable) return 0;
  if (recipe.imposed.local_tables) return *recipe.imposed.local_tables ? 1 : 0;
  // With a smaller saving the look-ups cost more than the bytes did.
  const double least_saving = std::max(2.5, 0.4 * model.form.code_bytes);
  const double most_share = (model.form.code_bytes - 1 - least_saving) / value_bytes(recipe.type);
  const auto entries = static_cast<double>(pattern.entries);
  if (!steps::local_tables.pays(gain_from_bytes(model, least_saving * entries), pattern.entries,
                                recipe)) {
    return 0;
  }
  const double distinct =
      distinct_in_a_run(executor, pattern.entries, {128, group_codes},
                        [=] BITSPMV_TASK(std::int64_t entry) { return writer.fingerprint(entry); });
  // Some slack, since the blocks order the values differently, and a sample may err.
  return distinct <= most_share * group_codes ? 1.25 * most_share : 0;
}

/// The share of the entries that lie below the diagonal, with an equal mirror image within reach.
template <class Executor>
double sample_symmetry(Executor& executor, const Pattern pattern, const CodeWriter writer,
                       std::int64_t reach) {
  constexpr std::int64_t samples = 2048;
  const std::int64_t found = executor.sum(samples, [=] BITSPMV_TASK(std::int64_t i) {
    // Even steps could fall on the same diagonal of a stencil every time.
    const auto entry =
        static_cast<std::int64_t>(hash_of(i) % static_cast<std::uint64_t>(pattern.entries));
    const std::int32_t row = pattern.row_of(entry);
    const std::int32_t column = pattern.column(entry);
    if (column >= row) return false;
    const std::int64_t mirror = pattern.first_from(column, row);
    return mirror < pattern.offsets[column + 1] && pattern.column(mirror) == row &&
           entry - mirror <= reach && writer.fingerprint(mirror) == writer.fingerprint(entry);
  });
  return static_cast<double>(found) / samples;
}

/// `writer` is that of `pattern`, whose order may not be `coding`'s.
template <class Executor>
ValueSteps plan_value_steps(Executor& executor, const Pattern& pattern, const CodeWriter& writer,
                            const ValueCoding& coding, const Recipe& recipe) {
  const BuildOptions& options = recipe.options;
  const int code_bytes = writer.codes.form.code_bytes;
  if (!options.compress || code_bytes < min_large_code_bytes || pattern.entries == 0) return {};
  const CostModel model = cost_model_for(pattern, writer.codes.form, recipe);
  ValueSteps chosen{.most_table_share =
                        plan_local_tables(executor, pattern, writer, model, recipe)};
  // A mirrored layout cannot be scattered, which is how an atomic matrix is transposed.
  const bool may_mirror = chosen.most_table_share == 0 && pattern.rows == pattern.cols &&
                          options.accumulate == Accumulate::segmented &&
                          (!options.updatable || coding.stays_symmetric);
  if (!may_mirror) return chosen;
  // Half of the codes between the two are not stored, and x and y take their part of the cache.
  // On a CPU it pays only within about a core's own cache.
  const double reach_bytes = options.device == Device::cuda ? 0.6 * recipe.room.cache_bytes : 2.5e6;
  chosen.reach = static_cast<std::int64_t>(reach_bytes) / code_bytes;
  if (recipe.imposed.mirroring) {
    chosen.mirrored_share = *recipe.imposed.mirroring ? 0.5 : 0;
    return chosen;
  }
  const auto pays = [&](double share) {
    const double bytes = share * code_bytes * static_cast<double>(pattern.entries);
    return steps::mirroring.pays(gain_from_bytes(model, bytes), pattern.entries, recipe);
  };
  if (!pays(0.5)) return chosen;
  // A CPU mispredicts where only some of a row is mirrored.
  chosen.least_mirrored_share = options.device == Device::cuda ? 0.15 : 0.3;
  const double share = sample_symmetry(executor, pattern, writer, chosen.reach);
  if (share > chosen.least_mirrored_share && pays(share)) chosen.mirrored_share = share;
  return chosen;
}

/// The model of the matrix as it will be after those steps.
inline CostModel model_after(const ValueSteps& values, const Pattern& pattern,
                             const ValueForm& form, const Recipe& recipe) {
  CostModel model =
      cost_model_for(pattern, values.most_table_share > 0 ? local_table_form : form, recipe);
  model.mirrored_share = values.mirrored_share;
  return model;
}

}  // namespace bitspmv::detail
