// Chebyshev with Jacobi, with one pass for each step.
#pragma once

#include <petscksp.h>

#include "petsc/chebyshev.hpp"

namespace bitspmv::petsc {

/// Whether the solver is such an iteration over an attached matrix, with a fixed count of steps and
/// nothing to do between them.
[[nodiscard]] bool can_fuse(KSP solver);

class Smoother {
 public:
  /// Does what `petsc_solve` would, for a solver that `can_fuse`.
  void solve(KSP solver, Solve petsc_solve);

 private:
  /// factor·D⁻¹, in one of the solver's work vectors.
  [[nodiscard]] Vec scaled_diagonal(KSP solver, PetscScalar factor);

  /// What that vector was made from, and how it was left.
  struct Source {
    Version jacobi;
    Version vector;
    PetscScalar factor = 0;

    bool operator==(const Source&) const = default;
  };

  ChebyshevSteps steps_;
  Source source_;
};

/// MatResidual, in one pass where it can be.
PetscErrorCode fused_residual(Mat matrix, Vec b, Vec x, Vec r);

}  // namespace bitspmv::petsc
