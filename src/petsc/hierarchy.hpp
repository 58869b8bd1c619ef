// The matrices and the solvers inside a preconditioner.
#pragma once

#include <petscksp.h>

#include <vector>

namespace bitspmv::petsc {

using Residual = PetscErrorCode (*)(Mat, Vec b, Vec x, Vec r);

struct Parts {
  std::vector<Mat> matrices;
  std::vector<KSP> solvers;
  std::vector<Residual*> residuals;  ///< where multigrid's levels keep that function

  void clear() {
    matrices.clear();
    solvers.clear();
    residuals.clear();
  }
};

/// Adds them to `parts`. A preconditioner that is not set up has none yet.
void find_parts(PC pc, Parts& parts);

}  // namespace bitspmv::petsc
