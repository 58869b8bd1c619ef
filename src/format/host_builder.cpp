#include <string>

#include "executor/host_executor.hpp"
#include "format/builder.hpp"
#include "format/input/view_checks.hpp"
#include "format/planning/estimate_kinds.hpp"
#include "format/unpack.hpp"
#include "format/update.hpp"
#include "support/host_memory.hpp"

namespace bitspmv::detail {
namespace {

/// Rejects GPU pointers without calling CUDA: the operating system reports them as unreadable.
void check_on_host(const void* data, std::size_t size, const char* name) {
  if (size > 0 && is_known_unreadable(data)) {
    throw Error(std::string(name) + " is not in host memory; arrays on a GPU need Device::cuda");
  }
}

/// A small matrix does not pay for starting threads.
HostExecutor executor_for(std::int64_t entries_and_rows, const BuildOptions& options) {
  constexpr std::int64_t min_threaded = 1 << 14;
  return HostExecutor(entries_and_rows < min_threaded ? 1 : options.threads);
}

HostExecutor executor_for(const BlockedMatrix& matrix, const BuildOptions& options) {
  return executor_for(matrix.entries + matrix.rows, options);
}

class HostBuilder final : public Builder {
 public:
  [[nodiscard]] BuiltPlans build(const AnyView& view, const Recipe& recipe) const override {
    AnyView checked = view;
    for (const ViewArray& array : arrays_of(checked))
      check_on_host(*array.data, array.size, array.name);
    HostExecutor executor =
        executor_for(static_cast<std::int64_t>(view.values.size) + view.rows, recipe.options);
    BuiltPlans plans{build_from_view(executor, view, recipe), std::nullopt};
    if (recipe.options.transpose) plans.transposed = transpose(plans.forward, recipe);
    return plans;
  }

  [[nodiscard]] BlockedMatrix transpose(const BlockedMatrix& matrix,
                                        const Recipe& recipe) const override {
    HostExecutor executor = executor_for(matrix, recipe.options);
    return build_transposed(executor, matrix, recipe);
  }

  void update(const BlockedMatrix& matrix, const BlockedMatrix* transposed, const void* values,
              const BuildOptions& options) const override {
    check_on_host(values, matrix.updates.given, "values");
    HostExecutor executor = executor_for(matrix, options);
    update_codes(executor, matrix, {values, matrix.updates.type, 0, matrix.updates.given});
    if (transposed != nullptr)
      update_codes(executor, *transposed, forward_codes(matrix, *transposed));
  }

  void to_csr(const BlockedMatrix& matrix, const CsrArrays& out,
              const BuildOptions& options) const override {
    check_on_host(out.offsets, 1, "offsets");
    check_on_host(out.columns, matrix.entries, "columns");
    check_on_host(out.values, matrix.entries, "values");
    HostExecutor executor = executor_for(matrix, options);
    export_csr(executor, matrix, out);
  }

  void diagonal(const BlockedMatrix& matrix, void* values,
                const BuildOptions& options) const override {
    check_on_host(values, 1, "the diagonal");
    HostExecutor executor = executor_for(matrix, options);
    export_diagonal(executor, matrix, values);
  }

  void diagonal_to_host(const BlockedMatrix& matrix, void* values,
                        const BuildOptions& options) const override {
    diagonal(matrix, values, options);
  }
};

}  // namespace

const Builder& host_builder() {
  static const HostBuilder builder;
  return builder;
}

std::int64_t planned_bytes(const AnyView& view, const Recipe& recipe) {
  check_view(view, recipe.type);
  HostExecutor executor(recipe.options.threads);
  const Input input = take_input(executor, view, recipe);
  const ValueForm& form = input.coding.writer.codes.form;
  const Survey survey = survey_panels(executor, input.csr.pattern,
                                      cost_model_for(input.csr.pattern, form, recipe), recipe);
  std::int64_t bytes = 0;
  Kinds::for_each([&]<class Kind>(Kind kind) {
    bytes += Kind::Costs::model.stored_bytes(total_of(survey.counts[kind].of_panels), form);
  });
  return bytes;
}

std::vector<KindEstimate> estimate_kinds(const AnyView& view, const Recipe& recipe) {
  check_view(view, recipe.type);
  HostExecutor executor(recipe.options.threads);
  const Input input = take_input(executor, view, recipe);
  Pattern pattern = input.csr.pattern;
  pattern.node_size = find_node_size(executor, pattern, recipe);
  const CodeWriter& writer = input.coding.writer;
  const ValueSteps values = plan_value_steps(executor, pattern, writer, input.coding, recipe);
  return estimate_each_kind(executor, pattern,
                            model_after(values, pattern, writer.codes.form, recipe), recipe);
}

}  // namespace bitspmv::detail
