// From the caller's arrays to blocks: assemble, choose the values' form, arrange, plan, fill each
// kind, and then shrink the values further.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "format/arrangement/arrange.hpp"
#include "format/input/assembly.hpp"
#include "format/planning/survey.hpp"
#include "format/values/code_array.hpp"
#include "format/values/local_tables.hpp"

namespace bitspmv::detail {

template <class Executor>
void add_table(Executor& executor, BlockedMatrix& matrix) {
  const std::vector<double>& table = matrix.table;
  Codes& codes = matrix.codes;
  if (table.size() == 1) codes.uniform = table.front();
  if (!codes.form.looks_up) return;
  if (codes.type == ValueType::f64) {
    codes.table = matrix.keep(upload(executor, table));
  } else {
    codes.table = matrix.keep(upload(executor, std::vector<float>(table.begin(), table.end())));
  }
}

/// One slab, on its way to becoming blocks.
struct PlannedSlab {
  Pattern pattern;
  Indices order;
  Survey survey{};
};

/// Surveys each slab, and notes the counts in `matrix`.
template <class Executor>
std::vector<CodeCounts> survey_slabs(Executor& executor, std::vector<PlannedSlab>& slabs,
                                     const ValueSteps& values, Recipe recipe,
                                     BlockedMatrix& matrix) {
  if (slabs.size() > 1) recipe.imposed.panel_kinds = {id_of(Segments{})};
  std::vector<CodeCounts> codes(slabs.size());
  matrix.slabs.resize(slabs.size());
  matrix.spare_codes = cpu_segment_lanes;  // any CPU kernel may load a whole pack
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    const Pattern& pattern = slabs[i].pattern;
    slabs[i].survey = survey_panels(
        executor, pattern, model_after(values, pattern, matrix.codes.form, recipe), recipe);
    Kinds::for_each([&]<class Kind>(Kind kind) {
      const PanelCounts total = total_of(slabs[i].survey.counts[kind].of_panels);
      matrix.slabs[i].counts[id_of(kind)] = total;
      codes[i][id_of(kind)] = total.codes();
      if (total.blocks > 0)
        matrix.spare_codes = std::max<std::int64_t>(matrix.spare_codes, Kind::Costs::spare_codes);
    });
  }
  matrix.plan.slabs = static_cast<int>(slabs.size());
  matrix.plan.ranges = row_ranges(slabs.front().survey);
  if (slabs.size() > 1) matrix.plan.ranges.front().entries = matrix.entries;
  return codes;
}

/// On a CPU, segments and tiles spend more on the look-ups than the bytes had cost.
inline bool gains_from_local_tables(const BlockedMatrix& matrix, const Recipe& recipe) {
  return recipe.options.device == Device::cuda || recipe.imposed.local_tables ||
         4 * matrix.slabs.front().counts[id_of(Bands{})].entries > matrix.entries;
}

template <class Executor>
void fill_slab(Executor& executor, PlannedSlab planned, CodeWriter writer, const Recipe& recipe,
               BlockedMatrix& matrix, Slab& slab) {
  writer.order = planned.order;
  Kinds::for_each([&]<class Kind>(Kind kind) {
    if (planned.survey.counts[kind].of_panels.empty()) return;
    const BuildContext<Executor> context{executor, planned.pattern, writer,
                                         recipe,   matrix,          slab.first_code[id_of(kind)]};
    slab.layouts[kind] = Kind::Builder::build(context, std::move(planned.survey.counts[kind]));
    matrix.plan.blocks += slab.layouts[kind].block_count;
  });
}

/// Keeps a copy of the rows' offsets, if a kind needs them to update without a map.
template <class Executor>
void keep_row_offsets(Executor& executor, const Pattern pattern, const Recipe& recipe,
                      BlockedMatrix& matrix) {
  bool are_needed = false;
  matrix.for_each_layout([&]<class Kind>(Kind, const auto&, std::int64_t) {
    are_needed = are_needed || Kind::Builder::needs_row_offsets;
  });
  if (!are_needed) return;
  const std::int64_t count = std::int64_t{pattern.rows} + 1;
  OwnIndices copy = allocate_indices(executor, count, recipe.is_wide(pattern.entries));
  const IndexWriter offsets = copy.writer();
  executor.for_each(count,
                    [=] BITSPMV_TASK(std::int64_t i) { offsets.set(i, pattern.offsets[i]); });
  matrix.updates.row_offsets = copy.reader();
  matrix.keep(std::move(copy.memory));
}

/// `largest_source` bounds the entries' sources, and so sets the index width of the update map.
template <class Executor>
BlockedMatrix build_blocks(Executor& executor, Pattern pattern, const ValueCoding& coding,
                           std::int64_t largest_source, const Recipe& recipe) {
  CodeWriter writer = coding.writer;
  const bool has_wide_sources = recipe.is_wide(largest_source + 1);
  pattern.node_size = find_node_size(executor, pattern, recipe);
  Arrangement arrangement =
      arrange(executor, pattern, {writer.order, has_wide_sources}, writer.codes.form, recipe);
  std::vector<PlannedSlab> slabs;
  slabs.reserve(arrangement.slabs.size());
  for (const SortedCsr& csr : arrangement.slabs) slabs.push_back({csr.pattern, csr.order.reader()});
  if (slabs.empty()) slabs.push_back({pattern, writer.order});
  writer.order = slabs.front().order;
  ValueSteps values = plan_value_steps(executor, slabs.front().pattern, writer, coding, recipe);
  if (slabs.size() > 1) values.mirrored_share = 0;

  BlockedMatrix matrix{pattern.rows, pattern.cols, pattern.entries};
  // Not in nested braces, whose members g++ 12 destroys twice if a later one throws.
  matrix.codes = writer.codes;
  matrix.table = coding.table;
  matrix.plan.is_reordered = arrangement.places.data() != nullptr;
  const bool may_relax_in_slabs = arrangement.slabs.size() > 1 && pattern.rows == pattern.cols &&
                                  recipe.options.accumulate == Accumulate::segmented;
  matrix.scratch.vector_elements =
      may_relax_in_slabs ? pattern.rows : 2 * arrangement.places.size();
  matrix.order.originals = matrix.keep(std::move(arrangement.originals));
  matrix.order.places = matrix.keep(std::move(arrangement.places));
  const bool has_map =
      recipe.options.updatable && !(coding.is_in_given_order && arrangement.slabs.empty());
  std::vector<CodeCounts> codes = survey_slabs(executor, slabs, values, recipe, matrix);
  if (values.most_table_share > 0 && !gains_from_local_tables(matrix, recipe)) {
    values = {};
    codes = survey_slabs(executor, slabs, values, recipe, matrix);
  }
  CodeArray array = allocate_codes(executor, matrix, codes, has_map, has_wide_sources);
  matrix.codes.data = matrix.keep(std::move(array.codes));
  add_table(executor, matrix);

  writer.codes = matrix.codes;
  writer.map = array.map.writer();
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    fill_slab(executor, std::move(slabs[i]), writer, recipe, matrix, matrix.slabs[i]);
  }
  arrangement = {};
  if (values.mirrored_share > 0) mirror_values(executor, matrix, array.map, values, recipe);
  if (values.most_table_share > 0) make_local_tables(executor, matrix, values.most_table_share);

  matrix.has_wide_positions = recipe.is_wide(matrix.codes.count);
  matrix.plan.values = matrix.codes.form.reported_as;
  for (const Memory& kept : matrix.arrays)
    matrix.plan.bytes += static_cast<std::int64_t>(bytes_of(kept));
  if (recipe.options.updatable && !has_map) keep_row_offsets(executor, pattern, recipe, matrix);
  matrix.updates.sources = {.count = has_map ? matrix.codes.count : 0, .map = array.map.reader(1)};
  matrix.keep(std::move(array.map.memory));
  return matrix;
}

/// The caller's matrix as the builders take it.
struct Input {
  SortedCsr csr;
  Sources sources;
  Memory sums{};  ///< with duplicates: each entry's value
  ValueCoding coding{};
};

template <class Executor>
Input take_input(Executor& executor, const AnyView& view, const Recipe& recipe) {
  Input input{.csr = assemble(executor, view, recipe), .sources = {.rule = source_rule(view)}};
  const bool compress = recipe.options.compress && !recipe.options.updatable;
  if (input.csr.run_starts.data() == nullptr) {
    input.coding = choose_coding(executor, view.values, recipe.type, compress);
    input.coding.writer.order = input.csr.order.reader();
    input.coding.writer.rule = input.sources.rule;
    input.coding.is_in_given_order = input.coding.writer.order.data == nullptr;
    return input;
  }
  // Duplicates are summed in the vectors' type: floats given for doubles must not round as floats.
  const std::int64_t entries = input.csr.pattern.entries;
  input.sources.count = entries;
  input.sources.run_starts = input.csr.run_starts.data();
  input.sources.runs = input.csr.order.reader();
  input.sums = executor.allocate(entries, value_bytes(recipe.type));
  gather_values(
      executor, input.sources,
      {view.values.data, view.values.type, 0, static_cast<std::int64_t>(view.values.size)},
      recipe.type, input.sums.get());
  input.coding =
      choose_coding(executor, {input.sums.get(), static_cast<std::size_t>(entries), recipe.type},
                    recipe.type, compress);
  return input;
}

/// The view has passed `check_view`, and its arrays are in the executor's memory.
template <class Executor>
BlockedMatrix build_from_view(Executor& executor, const AnyView& view, const Recipe& recipe) {
  Input input = take_input(executor, view, recipe);
  input.coding.stays_symmetric = input.sources.rule.is_mirrored && !input.sources.rule.conjugates;
  const auto given = static_cast<std::int64_t>(view.values.size);
  BlockedMatrix matrix = build_blocks(executor, input.csr.pattern, input.coding,
                                      input.sources.rule.is_mirrored ? 2 * given : given, recipe);
  if (!recipe.options.updatable) {
    matrix.is_hermitian = input.sources.rule.conjugates && has_real_diagonal(executor, view);
    return matrix;
  }
  Updates& updates = matrix.updates;
  updates.type = view.values.type;
  updates.given = given;
  updates.sources.rule = input.sources.rule;
  if (input.sources.run_starts != nullptr) {
    updates.sources.runs = input.sources.runs;
    updates.sources.run_starts = matrix.keep(std::move(input.csr.run_starts));
    matrix.keep(std::move(input.csr.order.memory));
  }
  return matrix;
}

}  // namespace bitspmv::detail
