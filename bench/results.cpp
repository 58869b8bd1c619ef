#include "bench/results.hpp"

#include <algorithm>
#include <set>

#include "cli/plan_steps.hpp"
#include "cli/report.hpp"

namespace bitspmv::bench {

void set_sizes(const Variant& variant, CaseResult& result) {
  const std::int64_t part_bytes = variant.precision == Precision::f64 ? 8 : 4;
  const std::int64_t value_bytes = result.is_complex ? 2 * part_bytes : part_bytes;
  result.csr_bytes = csr_bytes(result.rows, result.entries, value_bytes);
  result.vectors = std::max(variant.vectors, 1);
  result.vector_bytes = (result.rows + result.cols) * value_bytes * result.vectors;
  result.reads_plan = !needs_transposed_plan(variant);
}

Figure gflops(const CaseResult& result, Figure seconds) {
  const double products = static_cast<double>(result.entries) * result.vectors;
  return ratio((result.is_complex ? 8e-9 : 2e-9) * products, seconds);
}

Figure speedup_over(const std::optional<Timing>& rival, const CaseResult& result) {
  return ratio(time_of(rival), time_of(result.timing));
}

std::optional<Timing> kernel_named(const std::string& name, const CaseResult& result) {
  const auto found = std::ranges::find(result.kernels, name, &Timing::name);
  return found == result.kernels.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::string> kernel_names(std::span<const Table> tables) {
  std::set<std::string> names;
  for (const Table& table : tables) {
    for (const CaseResult& result : table.results) {
      for (const Timing& kernel : result.kernels) names.insert(kernel.name);
    }
  }
  return {names.begin(), names.end()};
}

Figures figures_of(const CaseResult& result) {
  Figures figures;
  if (!result.plan) return figures;
  figures.bytes_per_entry = ratio(result.plan->bytes, result.entries);
  figures.csr_bytes_per_entry = ratio(result.csr_bytes, result.entries);
  if (!result.timing) return figures;
  const double seconds = result.timing->seconds;
  figures.seconds = seconds;
  figures.launch_seconds = result.timing->launch_seconds;
  if (result.reads_plan)
    figures.bytes_per_second = ratio(result.plan->bytes + result.vector_bytes, seconds);
  figures.build_in_multiplies = ratio(result.build_seconds, seconds);
  figures.build_seconds = result.build_seconds;
  figures.explicit_speedup = ratio(fastest(result.explicit_baselines), seconds);
  figures.mkl_seconds = time_of(result.mkl);
  figures.mkl_speedup = ratio(figures.mkl_seconds, seconds);
  if (result.single) figures.single_speedup = ratio(result.single->seconds, seconds);
  figures.baseline_seconds = fastest(result.baselines);
  figures.speedup = ratio(figures.baseline_seconds, seconds);
  for (const Timing& baseline : result.baselines) {
    Figure& least = figures.baseline_launch_seconds;
    if (!least || baseline.launch_seconds < least) least = baseline.launch_seconds;
  }
  return figures;
}

PlanSummary summary_of(const Plan& plan) {
  std::int64_t total = 0;
  for (const RowRange& range : plan.ranges) total += range.entries;
  std::vector<KindShare> shares;
  for (const Blocks kind : cli::block_kinds) {
    const std::int64_t entries = cli::share_of(kind, plan).entries;
    if (entries == 0) continue;
    shares.push_back({kind, static_cast<double>(entries) / static_cast<double>(total)});
  }
  std::stable_sort(shares.begin(), shares.end(),
                   [](const KindShare& a, const KindShare& b) { return a.share > b.share; });
  return {shares, plan.values, plan.blocks, plan.bytes, cli::steps_of(plan)};
}

Summary summarize(const Table& table) {
  Summary summary;
  std::size_t empty_cases = 0;
  for (const CaseResult& result : table.results) {
    const Figures figures = figures_of(result);
    summary.speedup.add(figures.speedup);
    summary.explicit_speedup.add(figures.explicit_speedup);
    summary.mkl_speedup.add(figures.mkl_speedup);
    for (const Timing& kernel : result.kernels) {
      summary.kernel_speedups[kernel.name].add(speedup_over(kernel, result));
    }
    summary.bytes_per_entry.add(figures.bytes_per_entry);
    summary.csr_bytes_per_entry.add(figures.csr_bytes_per_entry);
    if (result.entries == 0) ++empty_cases;
    if (figures.speedup && result.outcome == Outcome::valid) ++summary.compared_cases;
    summary.worst.add(figures.speedup, result.name);
    summary.single_speedup.add(figures.single_speedup);
    summary.single_worst.add(figures.single_speedup, result.name);
  }
  summary.is_complete =
      table.valid_cases() == table.suite_size &&
      (summary.speedup.cases() == 0 || summary.compared_cases + empty_cases == table.suite_size);
  return summary;
}

}  // namespace bitspmv::bench
