// What --solver measures, and the figures that follow from it.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "bench/outcome.hpp"
#include "bench/testbeds/testbed.hpp"

namespace bitspmv::bench {

/// One case. Each list of baselines has the fastest first.
struct SolverResult : Record {
  Step multiply{};
  std::vector<Timing> baselines{};
  Step build{};
  std::optional<MemoryUse> build_memory{};

  Step update{};
  Step multiply_dot{};
  Step residual{};
  Step relax{};
  Step relax_vectors{};  ///< reading what `relax` reads beyond a product, at the ceiling

  Step transposed_plan{};
  Step transposed_atomic{};
  Step explicit_transpose{};
  std::vector<Timing> transposed_baselines{};
  std::vector<Timing> explicit_baselines{};  ///< on Aᵀ written out

  Step cg_with_cublas{};
  Step cg_fused{};
  std::vector<Timing> cg_baselines{};
  Figure cg_relative_residual{};  ///< that every form reached
};

/// The key under which each step's time is stored.
inline constexpr std::pair<const char*, Step SolverResult::*> solver_steps[] = {
    {"multiply_seconds", &SolverResult::multiply},
    {"build_seconds", &SolverResult::build},
    {"update_seconds", &SolverResult::update},
    {"dot_seconds", &SolverResult::multiply_dot},
    {"residual_seconds", &SolverResult::residual},
    {"relax_seconds", &SolverResult::relax},
    {"relax_vectors_seconds", &SolverResult::relax_vectors},
    {"transposed_seconds", &SolverResult::transposed_plan},
    {"transposed_atomic_seconds", &SolverResult::transposed_atomic},
    {"explicit_transpose_seconds", &SolverResult::explicit_transpose},
    {"cg_cublas_seconds", &SolverResult::cg_with_cublas},
    {"cg_fused_seconds", &SolverResult::cg_fused}};

/// Sets `relax_vectors`. `read_ceiling` is in bytes a second.
void allow_for_relax(double read_ceiling, SolverResult& result);

using SolverTable = TableOf<SolverResult>;

/// How a figure is shown to people. JSON has seconds, bytes and plain numbers.
enum class Unit { microseconds, milliseconds, mebibytes, ratio };

struct SolverFigure {
  const char* key;
  const char* upper_heading;
  const char* lower_heading;
  Unit unit;
  Figure value;
  Figure spread{};  ///< of a time
};

/// Figures that share a table.
struct Topic {
  const char* title;
  std::vector<Timing> baselines;
  std::vector<SolverFigure> figures;
};

/// Every result gives the same topics and figures, in the same order.
[[nodiscard]] std::vector<Topic> topics_of(const SolverResult& result);

[[nodiscard]] Mean mean_of(std::string_view key, const SolverTable& table);

}  // namespace bitspmv::bench
