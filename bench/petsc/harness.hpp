// What the two measurements of bitspmv-petsc-bench share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bitspmv/interop/petsc.h"

namespace bitspmv::bench {

inline constexpr int exit_mismatch = 1;
inline constexpr int exit_bad_input = 2;

struct Job {
  std::vector<std::string> names;
  bitspmv_build_options options = BITSPMV_BUILD_OPTIONS_INIT;
  bool uses_cusparse = false;
  std::string preconditioner;  ///< if it is empty, products are timed and not solves
};

/// Each returns the exit status.
[[nodiscard]] int time_products(const Job& job);
[[nodiscard]] int time_solves(const Job& job);

/// Ends every rank if a call failed.
void ok(PetscErrorCode code);

/// A rank's rows, with their global columns.
struct Share {
  PetscInt rows = 0;
  PetscInt cols = 0;
  std::vector<PetscInt> offsets;
  std::vector<PetscInt> columns;
  std::vector<PetscScalar> values;
};

[[nodiscard]] Share share_of(const std::string& name);
[[nodiscard]] Mat make_matrix(const Share& share, const Job& job);

/// Until the last rank and its GPU are done.
[[nodiscard]] double seconds_for(const Job& job, const std::function<void()>& work);
[[nodiscard]] double median(std::vector<double> times);

/// A generator's name, or a file's without its folder and ending.
[[nodiscard]] std::string label_of(const std::string& name);

}  // namespace bitspmv::bench
