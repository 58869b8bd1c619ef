// PETSc's solvers and preconditioners over an attached matrix.
#include <petscksp.h>

#include <cmath>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

constexpr PetscInt side = 24;
const PetscReal tolerance = std::sqrt(PETSC_MACHINE_EPSILON);

/// The iterations of two solves, between which the matrix changes under the solver.
std::vector<PetscInt> solve_twice(Mat a, Mat judge, KSPType method, PCType preconditioner) {
  OwnedKsp solver;
  ok(KSPCreate(PETSC_COMM_WORLD, solver.address()));
  ok(KSPSetOperators(solver, a, a));
  ok(KSPSetType(solver, method));
  PC pc = nullptr;
  ok(KSPGetPC(solver, &pc));
  ok(PCSetType(pc, preconditioner));
  ok(KSPSetTolerances(solver, tolerance, 0, 1e5, 1000));
  ok(KSPSetFromOptions(solver));

  std::vector<PetscInt> iterations;
  for (int solve = 0; solve < 2; ++solve) {
    const OwnedVec b = make_vector(a, true, 1);
    const OwnedVec x = make_vector(a, false, 2);
    const OwnedVec r = make_vector(a, true, 3);
    ok(KSPSolve(solver, b, x));
    ok(KSPGetIterationNumber(solver, &iterations.emplace_back()));
    ok(MatResidual(judge, b, x, r));
    PetscReal r_norm = 0;
    PetscReal b_norm = 0;
    ok(VecNorm(r, NORM_2, &r_norm));
    ok(VecNorm(b, NORM_2, &b_norm));
    EXPECT_LT(r_norm, 100 * tolerance * b_norm);
    ok(MatShift(a, 0.25));
    ok(MatShift(judge, 0.25));
  }
  return iterations;
}

class Solvers : public EachLayout {
 protected:
  static void expect_same_iterations(KSPType method, PCType preconditioner) {
    const auto make = [] { return make_laplacian(GetParam(), side); };
    const Twins twins(make);
    const auto ours = solve_twice(twins.ours, make(), method, preconditioner);
    const auto plain = solve_twice(twins.plain, make(), method, preconditioner);
    for (std::size_t i = 0; i < ours.size(); ++i) EXPECT_NEAR(ours[i], plain[i], 0.02 * plain[i]);
    EXPECT_GE(counts_of(twins.ours).products, ours[0] + ours[1]);
  }
};
INSTANTIATE_TEST_SUITE_P(, Solvers, all_layouts, layout_name);

TEST_P(Solvers, CgWithJacobi) { expect_same_iterations(KSPCG, PCJACOBI); }
TEST_P(Solvers, GmresWithBlockJacobiIlu) { expect_same_iterations(KSPGMRES, PCBJACOBI); }
TEST_P(Solvers, GmresWithAdditiveSchwarz) { expect_same_iterations(KSPGMRES, PCASM); }
TEST_P(Solvers, CgWithGamg) { expect_same_iterations(KSPCG, PCGAMG); }
TEST_P(Solvers, BicgWithItsTransposedProducts) { expect_same_iterations(KSPBICG, PCJACOBI); }

}  // namespace
}  // namespace bitspmv::test
