// What a run found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/outcome.hpp"
#include "bench/solver/results.hpp"
#include "bench/testbeds/testbed.hpp"
#include "bitspmv/plan.hpp"
#include "format/planning/sole_kind.hpp"

namespace bitspmv::bench {

struct KindShare {
  Blocks kind;
  double share;  ///< of the entries
};

struct PlanSummary {
  std::vector<KindShare> kinds{};  ///< those that hold entries, largest first
  ValueStorage values = ValueStorage::full;
  std::int64_t blocks = 0;
  std::int64_t bytes = 0;
  std::vector<std::string> steps{};
  std::optional<detail::SoleKind> model{};
};
[[nodiscard]] PlanSummary summary_of(const Plan& plan);

/// One case in one variant.
struct CaseResult : Record {
  bool is_complex = false;
  int vectors = 1;
  std::vector<std::string> agrees_with{};
  std::int64_t csr_bytes = 0;     ///< with 32-bit offsets and columns
  std::int64_t vector_bytes = 0;  ///< x and y
  std::optional<PlanSummary> plan{};
  bool reads_plan = true;  ///< false where the product reads the transposed plan instead
  double build_seconds = 0;
  Figure upload_seconds{};
  bool has_kernel_between = false;  ///< whether an empty kernel followed each timed product

  std::optional<Timing> timing{};
  std::vector<Timing> baselines{};           ///< fastest first
  std::optional<Timing> mkl{};               ///< has figures of its own, and is not among them
  std::vector<Timing> explicit_baselines{};  ///< on op(A) written out, if that is not A
  std::vector<Timing> kernels{};             ///< the user's own
  std::optional<Timing> single{};            ///< of one `multiply` for each vector
};

/// Sets the members that follow from the variant and from the matrix's shape and type.
void set_sizes(const Variant& variant, CaseResult& result);

/// 10⁹ useful operations a second: 2 for each real entry, and 8 for each complex one, in each
/// vector.
[[nodiscard]] Figure gflops(const CaseResult& result, Figure seconds);
[[nodiscard]] Figure speedup_over(const std::optional<Timing>& rival, const CaseResult& result);
[[nodiscard]] std::optional<Timing> kernel_named(const std::string& name, const CaseResult& result);

/// Figures that follow from a result.
struct Figures {
  Figure bytes_per_entry;
  Figure csr_bytes_per_entry;
  Figure seconds;
  Figure baseline_seconds;
  Figure speedup;
  Figure explicit_speedup;
  Figure mkl_seconds;
  Figure mkl_speedup;
  Figure single_speedup;    ///< over one `multiply` for each vector
  Figure bytes_per_second;  ///< the plan, x and y, each counted once
  Figure build_seconds;
  Figure build_in_multiplies;
  Figure launch_seconds;
  Figure baseline_launch_seconds;
};
[[nodiscard]] Figures figures_of(const CaseResult& result);

using Table = TableOf<CaseResult>;

/// The user's kernels that have a time in any case.
[[nodiscard]] std::vector<std::string> kernel_names(std::span<const Table> tables);

struct Summary {
  std::size_t compared_cases = 0;  ///< the valid ones that have a speed-up
  /// Every case of the suite is valid; and if any is compared, all are that have entries.
  bool is_complete = false;
  Mean speedup;
  Mean explicit_speedup;
  Mean mkl_speedup;
  std::map<std::string, Mean> kernel_speedups;
  Mean bytes_per_entry;
  Mean csr_bytes_per_entry;
  Worst worst;
  Mean single_speedup;
  Worst single_worst;
};
[[nodiscard]] Summary summarize(const Table& table);

struct Report {
  std::vector<std::string> arguments;
  Device device = Device::cpu;
  std::string hardware;
  Software software;
  std::vector<std::string> notes;
  std::vector<std::string> companions;  ///< files that were left out
  bool is_timed = false;
  bool is_from_first_release = false;
  std::optional<double> read_ceiling;  ///< bytes a second
  std::vector<Table> tables;
  std::vector<SolverTable> solver_tables;
};

template <class Visit>
void for_each_record(const Report& report, const Visit& visit) {
  for (const Table& table : report.tables) std::ranges::for_each(table.results, visit);
  for (const SolverTable& table : report.solver_tables) std::ranges::for_each(table.results, visit);
}

inline const char* baseline_library(Device device) {
  return device == Device::cuda ? "cuSPARSE" : "Eigen";
}

}  // namespace bitspmv::bench
