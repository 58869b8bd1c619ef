#include <sstream>
#include <utility>

#include "bench/report/grid.hpp"
#include "bench/report/report.hpp"
#include "io/messages.hpp"

namespace bitspmv::bench {
namespace {

std::string values(const CaseResult& result) {
  if (!result.plan) return {};
  return result.is_complex ? "complex" : name_of(result.plan->values);
}

std::vector<Cell> cells_of(const CaseResult& result, const Report& report,
                           const std::vector<std::string>& kernels) {
  const Figures figures = figures_of(result);
  const std::string baseline = baseline_library(report.device);
  const bool is_loaded = result.outcome != Outcome::failed || result.rows > 0;
  const bool has_algorithm = report.device == Device::cuda && !result.baselines.empty();
  std::vector<Cell> cells{
      {"", "case", io::printable(result.name), false},
      {"", "check", verdict(result.outcome), false},
      {"", "rows", is_loaded ? std::to_string(result.rows) : ""},
      {"", "entries", is_loaded ? std::to_string(result.entries) : ""},
      {"", "blocks", kinds_of(result), false},
      {"", "values", values(result), false},
      {"bytes/", "entry", fixed(figures.bytes_per_entry, 2)},
      {"in", "CSR", fixed(figures.csr_bytes_per_entry, 2)},
      {"bitspmv", "us", microseconds(figures.seconds)},
      {"", "spread", fixed(result.timing ? result.timing->spread : Figure(), 1, 100, "%")},
      {"GFLOP/", "s",
       fixed(gflops(result, figures.seconds), report.device == Device::cuda ? 0 : 2)},
      {baseline, "us", microseconds(figures.baseline_seconds)},
      {"", "with", has_algorithm ? result.baselines.front().name : "", false},
      {"speed-", "up", times(figures.speedup)},
      {"singles", "us", microseconds(time_of(result.single))},
      {"over", "singles", times(figures.single_speedup)},
      {"explicit", "us", microseconds(fastest(result.explicit_baselines))},
      {"over", "explicit", times(figures.explicit_speedup)},
      {"MKL", "us", microseconds(figures.mkl_seconds)},
      {"over", "MKL", times(figures.mkl_speedup)},
      {"", "GB/s", fixed(figures.bytes_per_second, report.device == Device::cuda ? 0 : 1, 1e-9)},
      {"of", "ceiling",
       fixed(figures.bytes_per_second, 0, 100 / report.read_ceiling.value_or(1), "%")},
      {"build in", "products", fixed(figures.build_in_multiplies, 0)},
      {"launched", "us", microseconds(figures.launch_seconds)},
      {baseline, "launched", microseconds(figures.baseline_launch_seconds)},
      {"", "agrees with", report.is_timed ? "" : joined(result.agrees_with, " "), false},
  };
  for (const std::string& name : kernels) {
    const std::optional<Timing> kernel = kernel_named(name, result);
    cells.push_back({io::printable(name), "us", microseconds(time_of(kernel))});
    cells.push_back({"over", io::printable(name), times(speedup_over(kernel, result))});
  }
  return cells;
}

std::string mean_line(const std::string& rival, const Mean& mean, const Table& table) {
  const std::size_t cases = mean.cases();
  if (cases == 0) return {};
  return "Speed-up over " + rival +
         (cases < table.suite_size ? " (" + cases_of(cases, table.suite_size) + ")" : "") +
         ": geometric mean " + times(mean.geometric());
}

std::string worst_of(const Worst& worst) {
  return ", worst " + times(worst.figure) + " (" + io::printable(worst.name) + ")";
}

std::string mean_lines(const Table& table, const Report& report) {
  const std::string baseline = baseline_library(report.device);
  const Summary summary = summarize(table);
  std::ostringstream text;
  if (summary.speedup.cases() > 0) {
    text << "Speed-up over " << baseline;
    if (!summary.is_complete)
      text << " (INCOMPLETE: " << cases_of(summary.compared_cases, table.suite_size) << ")";
    text << ": geometric mean " << times(summary.speedup.geometric()) << worst_of(summary.worst)
         << ".\n";
  }
  const auto add = [&](const std::string& line, const std::string& ending) {
    if (!line.empty()) text << io::printable(line + ending) << ".\n";
  };
  add(mean_line("one product for each vector", summary.single_speedup, table),
      worst_of(summary.single_worst));
  add(mean_line(baseline + " on an explicit transpose", summary.explicit_speedup, table), "");
  // MKL runs other code on other makers' processors.
  add(mean_line("MKL", summary.mkl_speedup, table), ", on " + report.hardware);
  for (const auto& [name, mean] : summary.kernel_speedups) add(mean_line(name, mean, table), "");
  if (std::ranges::any_of(table.results, &CaseResult::has_kernel_between)) {
    text << "Times of cases under 64 MiB include an empty kernel after each product.\n";
  }
  if (summary.bytes_per_entry.cases() > 0) {
    text << "Bytes per entry: mean " << fixed(summary.bytes_per_entry.arithmetic(), 2)
         << ", in CSR " << fixed(summary.csr_bytes_per_entry.arithmetic(), 2) << ".\n";
  }
  return text.str();
}

}  // namespace

std::string kinds_of(const CaseResult& result) {
  if (!result.plan) return {};
  const std::vector<KindShare>& shares = result.plan->kinds;
  std::vector<std::string> parts;
  for (const auto& [kind, share] : shares) {
    parts.push_back(name_of(kind));
    if (shares.size() > 1) parts.push_back(share < 0.01 ? "<1%" : fixed(share, 0, 100, "%"));
  }
  return joined(parts, " ");
}

std::string as_text(const Report& report) {
  std::ostringstream text;
  text << report.hardware;
  if (report.read_ceiling)
    text << "; read ceiling " << fixed(report.read_ceiling, 1, 1e-9, " GB/s");
  const char* separator = "\n";
  for (const auto& [name, version] : report.software) {
    text << std::exchange(separator, ", ") << name << " " << version;
  }
  text << "\n";
  for (const std::string& note : report.notes) text << io::printable(note) << "\n";
  if (!report.companions.empty()) {
    text << "Left out: " << io::count_of(std::ssize(report.companions), "companion", "companions")
         << " of other matrices, such as " << io::printable(report.companions.front()) << ".\n";
  }
  const std::vector<std::string> kernels = kernel_names(report.tables);
  for (const Table& table : report.tables) {
    if (table.results.empty()) continue;
    std::vector<std::vector<Cell>> rows;
    rows.reserve(table.results.size());
    for (const CaseResult& result : table.results)
      rows.push_back(cells_of(result, report, kernels));
    text << "\n== " << io::printable(table.suite) << ": " << describe(table.variant) << " ==\n"
         << grid(rows) << lines_under(table, mean_lines(table, report));
  }
  for (const SolverTable& table : report.solver_tables) text << as_text(table);
  return text.str();
}

std::string as_line(const CaseResult& result, const Variant& variant) {
  const Figures figures = figures_of(result);
  std::vector<std::string> parts{describe(variant) + ": " + verdict(result.outcome)};
  if (figures.seconds) parts.push_back(microseconds(figures.seconds) + " us");
  if (figures.speedup) parts.push_back(times(figures.speedup));
  if (figures.single_speedup) parts.push_back(times(figures.single_speedup) + " over singles");
  return progress_line(parts, result);
}

}  // namespace bitspmv::bench
