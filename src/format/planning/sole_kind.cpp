#include "format/planning/sole_kind.hpp"

#include "format/all_kinds.hpp"
#include "format/planning/steps.hpp"

namespace bitspmv::detail {

std::optional<SoleKind> sole_kind_of(const BlockedMatrix& matrix, const Recipe& recipe) {
  if (matrix.entries == 0 || matrix.slabs.size() > 1 || matrix.plan.is_reordered)
    return std::nullopt;
  const auto number = [](auto count) { return static_cast<double>(count); };
  CostModel model =
      cost_model_for({matrix.rows, matrix.cols, matrix.entries}, matrix.codes.form, recipe);
  model.mirrored_share = number(matrix.plan.mirrored_entries) / number(matrix.entries);
  std::optional<SoleKind> sole;
  Kinds::for_each([&]<class Kind>(Kind kind) {
    const PanelCounts& counts = matrix.slabs.front().counts[id_of(kind)];
    if (counts.rows != matrix.rows) return;
    const KindCosts& costs = Kind::Costs::model;
    const PanelTimes times = model.panel_times(counts, costs);
    sole = {Kind::name,
            model.name_of_times(),
            {{"entries", number(counts.entries)},
             {"rows", number(counts.rows)},
             {"units", number(counts.units)},
             {"ragged_units", number(counts.ragged_units)},
             {"blocks", number(counts.blocks)},
             {"shared_blocks", number(counts.shared_blocks)},
             {"longest_block", number(counts.longest_block)},
             {"load", std::min(1.0, number(counts.entries) / entries_that_fill_a_gpu)},
             {"is_float", number(recipe.type == ValueType::f32)},
             {"is_uniform", number(model.form.code_bytes == 0)},
             {"is_mirrored", number(times.is_mirrored)},
             {"looks_up", number(model.form.looks_up)},
             {"memory_nanoseconds", times.memory},
             {"predicted_nanoseconds",
              model.panel_time(counts, costs) + model.start_time(counts, costs)}}};
  });
  return sole;
}

}  // namespace bitspmv::detail
