// A PETSc program that knows nothing of bitspmv. It solves Poisson's equation on a square, or with
// -product only multiplies, and prints what it found.
#include <petscdmda.h>
#include <petscksp.h>

#include <array>

namespace {

PetscErrorCode assemble(KSP solver, Mat /*a*/, Mat matrix, void* /*context*/) {
  PetscFunctionBeginUser;
  DM grid = nullptr;
  DMDALocalInfo info;
  PetscCall(KSPGetDM(solver, &grid));
  PetscCall(DMDAGetLocalInfo(grid, &info));
  for (PetscInt point = 0; point < info.xm * info.ym; ++point) {
    const PetscInt i = info.xs + point % info.xm;
    const PetscInt j = info.ys + point / info.xm;
    const std::array<MatStencil, 5> places{
        {{0, j, i, 0}, {0, j, i - 1, 0}, {0, j, i + 1, 0}, {0, j - 1, i, 0}, {0, j + 1, i, 0}}};
    for (const MatStencil& place : places) {
      if (place.i < 0 || place.i >= info.mx || place.j < 0 || place.j >= info.my) continue;
      const PetscScalar value = &place == places.data() ? 4 : -1;
      PetscCall(MatSetValuesStencil(matrix, 1, places.data(), 1, &place, &value, INSERT_VALUES));
    }
  }
  PetscCall(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn(PetscErrorCode{});
}

PetscErrorCode work(KSP solver, DM grid, Vec b, Vec x) {
  PetscFunctionBeginUser;
  PetscBool only_multiplies = PETSC_FALSE;
  PetscCall(PetscOptionsGetBool(nullptr, nullptr, "-product", &only_multiplies, nullptr));
  if (only_multiplies == PETSC_TRUE) {
    Mat matrix = nullptr;
    PetscCall(DMCreateMatrix(grid, &matrix));
    PetscCall(assemble(solver, matrix, matrix, nullptr));
    PetscCall(MatMult(matrix, b, x));
    PetscCall(MatDestroy(&matrix));
  } else {
    PetscCall(KSPSetComputeOperators(solver, assemble, nullptr));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(KSPSolve(solver, b, x));
  }
  PetscInt iterations = 0;
  PetscReal norm = 0;
  PetscCall(KSPGetIterationNumber(solver, &iterations));
  PetscCall(VecNorm(x, NORM_2, &norm));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "result: %d iterations, norm %.8e\n",
                        static_cast<int>(iterations), static_cast<double>(norm)));
  PetscFunctionReturn(PetscErrorCode{});
}

}  // namespace

int main(int argc, char** argv) {
  DM grid = nullptr;
  KSP solver = nullptr;
  Vec b = nullptr;
  Vec x = nullptr;
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR,
                         65, 65, PETSC_DECIDE, PETSC_DECIDE, 1, 1, nullptr, nullptr, &grid));
  PetscCall(DMSetFromOptions(grid));
  PetscCall(DMSetUp(grid));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetDM(solver, grid));
  PetscCall(DMCreateGlobalVector(grid, &b));
  PetscCall(VecDuplicate(b, &x));
  PetscCall(VecSet(b, 1));
  PetscCall(work(solver, grid, b, x));
  PetscCall(VecDestroy(&b));
  PetscCall(VecDestroy(&x));
  PetscCall(KSPDestroy(&solver));
  PetscCall(DMDestroy(&grid));
  return PetscFinalize();
}
