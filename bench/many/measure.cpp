#include "bench/many/measure.hpp"

#include <algorithm>

#include "bench/failure.hpp"
#include "bench/many/dense_validator.hpp"
#include "bench/many/one_by_one.hpp"
#include "bench/oversize.hpp"
#include "bench/testbeds/resident_csr.hpp"
#include "bench/testbeds/stopwatch.hpp"

namespace bitspmv::bench {
namespace {

/// What the variants share.
template <class T>
struct Setting {
  const Csr<T>& host;
  ResidentCsr<T> csr;
  DenseValidator<T> validator;
  const ManyBuilder<T>& build;
  const Options& options;
  const Testbed& testbed;
};

template <class T>
void enter_baselines(const Setting<T>& setting, const DenseOperands<T>& operands, Heat& heat,
                     CaseResult& result) {
  const Baselines baselines = setting.testbed.many_baselines(
      ManyProduct<T>{setting.csr.on_device(), operands.x, operands.y});
  result.notes.insert(result.notes.end(), baselines.left_out.begin(), baselines.left_out.end());
  for (const Baseline& baseline : baselines.ready) {
    heat.enter_baseline(baseline.name, result.baselines, [&](Sampler& sampler) {
      Fault fault = setting.validator.fault_in_peer(baseline.multiply, operands);
      if (fault) return fault;
      result.agrees_with.push_back(baseline.name);
      sampler =
          heat.sampler_for([multiply = baseline.multiply] { multiply(1, 0); }, result.vectors);
      return fault;
    });
  }
}

template <class T>
void measure_variant(const Setting<T>& setting, const Variant& variant, CaseResult& result) {
  const Testbed& testbed = setting.testbed;
  set_sizes(variant, result);
  const BuildOptions options = build_options_for(variant, setting.options.threads, testbed);
  if (const auto reason = reason_to_leave_out(setting.host, {}, options, setting.options)) {
    result.note(Outcome::left_out, *reason);
    return;
  }
  const DenseOperands<T> all = setting.validator.operands(variant.vectors, order_of(variant));
  BuiltForMany<T> built;
  result.build_seconds =
      seconds_of([&] { built = setting.build(setting.csr.on_device(), options, all.x, all.y); });
  result.plan = summary_of(built.plan);

  Heat heat(setting.options, testbed, result, sizeof(T));
  const auto enter = [&](const char* name, Step& step, const Multiply& multiply) {
    return heat.enter(name, step, [&](Sampler& sampler) {
      Fault fault = setting.validator.fault_in(multiply, all);
      if (!fault) sampler = heat.sampler_for([multiply] { multiply(1, 0); }, all.x.cols);
      return fault;
    });
  };
  if (!enter("multiply", result.single, one_by_one(built.matrix, all, testbed)) ||
      !enter("multiply_many", result.timing, built.multiply_all)) {
    return;
  }
  enter_baselines(setting, all, heat, result);
  if (result.entries == 0) return;
  heat.time_all();
  result.has_kernel_between =
      result.timing && testbed.device() == Device::cuda && result.csr_bytes < large_case_bytes;
}

}  // namespace

template <class T>
void measure_many(const Csr<T>& a, std::span<const std::pair<Variant, CaseResult*>> variants,
                  const ManyBuilder<T>& build, const Options& options, const Testbed& testbed) {
  int most_vectors = 1;
  for (const auto& one : variants) most_vectors = std::max(most_vectors, one.first.vectors);
  const Setting<T> setting{a, {a, testbed}, {a, most_vectors, testbed}, build, options, testbed};
  for (const auto& one : variants) {
    const auto cause = failure_of([&] { measure_variant(setting, one.first, *one.second); });
    if (cause) one.second->note(Outcome::failed, *cause);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T)                                                                \
  template void measure_many(const Csr<T>&, std::span<const std::pair<Variant, CaseResult*>>, \
                             const ManyBuilder<T>&, const Options&, const Testbed&);
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv::bench
