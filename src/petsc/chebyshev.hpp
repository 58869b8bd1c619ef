// The coefficients of a Chebyshev solver's steps.
//
// PETSc keeps the eigenvalue bounds that they follow from to itself. So its own iteration is run on
// the equation a·x = 1, and the coefficients are worked out from x. They are used only if they give
// the same x as PETSc does.
#pragma once

#include <petscksp.h>

#include <array>
#include <vector>

#include "petsc/multiplier.hpp"
#include "petsc/objects.hpp"

namespace bitspmv::petsc {

using Solve = PetscErrorCode (*)(KSP);

class ChebyshevSteps {
 public:
  ChebyshevSteps();

  /// Step k gives x[k+1] = α·D⁻¹(b − A·x[k]) + β·x[k−1] + γ·x[k]. There are none if the solver's
  /// iteration is neither of the first nor of the fourth kind.
  [[nodiscard]] const std::vector<Step>& of(KSP solver, Solve petsc_solve);

 private:
  /// x after `count` steps from 0.
  [[nodiscard]] PetscReal run(KSP solver, Solve petsc_solve, PetscReal a, PetscInt count);

  PetscScalar a_ = 0;
  Owned<Mat> matrix_;
  Owned<PC> identity_;
  std::array<Owned<Vec>, 5> vectors_;  ///< PETSc's three for work, b and x

  std::vector<Step> steps_;
  PetscInt count_ = 0;
  PetscReal x_without_matrix_ = 0;  ///< it changes whenever a coefficient does
};

}  // namespace bitspmv::petsc
