#include "bench/measure.hpp"

#include <utility>

#include "bench/contest.hpp"
#include "bench/many/measure.hpp"

namespace bitspmv::bench {
namespace {

/// The results of one case, and what it takes to fill them in.
struct Sheet {
  const Options& options;
  const Testbed& testbed;
  const Engine& engine;
  std::vector<CaseResult>& results;
};

/// Fills in the results of the variants that have T's precision; `matrix()` gives the matrix in it.
template <class T, class GetMatrix>
void measure_in(const GetMatrix& matrix, const Builder<T>& build, const Sheet& sheet) {
  const Precision precision = std::is_same_v<Real<T>, float> ? Precision::f32 : Precision::f64;
  for (const Op op : {Op::none, Op::transpose, Op::adjoint}) {
    std::vector<std::pair<Variant, CaseResult*>> chosen;
    for (std::size_t v = 0; v < sheet.results.size(); ++v) {
      const Variant& variant = sheet.options.variants[v];
      if (variant.precision == precision && variant.op == op)
        chosen.emplace_back(variant, &sheet.results[v]);
    }
    if (chosen.empty()) continue;
    const auto shared_cause = failure_of([&] {
      if (chosen.front().first.vectors > 0) {
        return measure_many<T>(matrix(), chosen, std::get<ManyBuilder<T>>(sheet.engine.many),
                               sheet.options, sheet.testbed);
      }
      Contest<T> contest(matrix(), op, sheet.options, sheet.testbed, sheet.engine.kernels);
      for (const auto& one : chosen) {
        const auto cause = failure_of([&] { contest.enter(one.first, build, *one.second); });
        if (cause) one.second->note(Outcome::failed, *cause);
      }
      contest.time_all();
    });
    if (!shared_cause) continue;
    for (const auto& one : chosen) one.second->note(Outcome::failed, *shared_cause);
  }
}

template <class Single, class Double>
Csr<Single> rounded_to(Csr<Double>&& csr) {
  std::vector<Single> values =
      tabulate<Single>(csr.entries(), [&](std::int64_t k) { return csr.values[k]; });
  csr.values = std::vector<Double>();
  return {csr.rows, csr.cols, std::move(csr.offsets), std::move(csr.columns), std::move(values)};
}

template <class Double, class Single>
void measure_in_both(Csr<Double> csr, const Builder<Double>& build_double,
                     const Builder<Single>& build_single, const Sheet& sheet) {
  for (CaseResult& result : sheet.results) {
    result.is_complex = is_complex<Double>;
    result.rows = csr.rows;
    result.cols = csr.cols;
    result.entries = csr.entries();
  }
  measure_in<Double>([&]() -> const Csr<Double>& { return csr; }, build_double, sheet);
  std::optional<Csr<Single>> rounded;
  const auto round_once = [&]() -> const Csr<Single>& {
    if (!rounded) rounded = rounded_to<Single>(std::move(csr));
    return *rounded;
  };
  measure_in<Single>(round_once, build_single, sheet);
}

}  // namespace

std::vector<CaseResult> measure(const Case& measured, const Options& options,
                                const Testbed& testbed, const Engine& engine) {
  std::vector<CaseResult> results(options.variants.size(), {{measured.name, measured.is_derived}});
  const Sheet sheet{options, testbed, engine, results};
  io::EitherCsr<double> csr;
  if (const auto cause = failure_of([&] { csr = measured.load(); })) {
    for (CaseResult& result : results) result.note(Outcome::failed, *cause);
  } else if (csr.index() == 0) {
    measure_in_both<double, float>(std::get<0>(std::move(csr)), engine.f64, engine.f32, sheet);
  } else {
    measure_in_both<std::complex<double>, std::complex<float>>(
        std::get<1>(std::move(csr)), engine.complex_f64, engine.complex_f32, sheet);
  }
  return results;
}

}  // namespace bitspmv::bench
