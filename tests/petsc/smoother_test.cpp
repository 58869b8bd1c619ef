// Fused Chebyshev steps beside PETSc's own.
#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

class Smoothing : public EachLayout {
 protected:
  void set_up(const std::string& more, const Recipe& pattern) {
    const Options options(
        "-ksp_type chebyshev -ksp_chebyshev_eigenvalues 0.15,1.7 -pc_type jacobi -ksp_max_it 2 "
        "-ksp_norm_type none -ksp_convergence_test skip -bitspmv_fuse -bitspmv_min_entries 0 " +
        more);
    for (Side* side : {&ours, &plain}) {
      side->a = make_matrix(pattern);
      side->solver = {};
      ok(KSPCreate(PETSC_COMM_WORLD, side->solver.address()));
      ok(KSPSetOperators(side->solver, side->a, side->a));
      ok(KSPSetFromOptions(side->solver));
    }
    const bitspmv_build_options given = device_options();
    ok(bitspmv_petsc_attach_solver(ours.solver, &given));
    // The events are registered by the first of them.
    ok(MatMult(ours.a, make_vector(ours.a, false, 1), make_vector(ours.a, true, 2)));
  }
  void set_up(const std::string& more = "") { set_up(more, recipe); }

  void change(const std::function<void(KSP, Mat)>& apply) {
    for (Side* side : {&ours, &plain}) apply(side->solver, side->a);
  }

  void expect_same(int sweeps, PetscErrorCode (*solve)(KSP, Vec, Vec) = KSPSolve) const {
    const int before = times_logged("BitspmvRelax");
    const OwnedVec b = make_vector(ours.a, true, 1);
    const OwnedVec actual = make_vector(ours.a, false, 2);
    const OwnedVec expected = make_vector(ours.a, false, 2);
    ok(solve(ours.solver, b, actual));
    ok(solve(plain.solver, b, expected));
    EXPECT_EQ(times_logged("BitspmvRelax") - before, sweeps);
    EXPECT_EQ(outcome_of(ours.solver), outcome_of(plain.solver));
    const std::vector<PetscScalar> ours_x = gather(actual);
    const std::vector<PetscScalar> plain_x = gather(expected);
    PetscReal size = 0;
    ok(VecNorm(expected, NORM_INFINITY, &size));
    EXPECT_GT(size, 0);
    EXPECT_TRUE(std::ranges::equal(ours_x, plain_x, [&](PetscScalar one, PetscScalar other) {
      return std::abs(one - other) <= 200 * PETSC_MACHINE_EPSILON * size;
    }));
  }

  struct Side {
    OwnedMat a;
    OwnedKsp solver;
  };
  Side ours;
  Side plain;

 private:
  static std::pair<PetscInt, KSPConvergedReason> outcome_of(KSP solver) {
    std::pair<PetscInt, KSPConvergedReason> outcome;
    ok(KSPGetIterationNumber(solver, &outcome.first));
    ok(KSPGetConvergedReason(solver, &outcome.second));
    return outcome;
  }
};
INSTANTIATE_TEST_SUITE_P(, Smoothing, all_layouts, layout_name);

TEST_P(Smoothing, TwoStepsFromAGuess) {
  set_up("-ksp_initial_guess_nonzero");
  expect_same(2);
}

TEST_P(Smoothing, AnyCountOfStepsOfEitherKind) {
  for (const std::string kind : {"first", "fourth"}) {
    if (kind == "fourth" && PETSC_VERSION_LT(3, 20, 0)) continue;
    for (const int steps : {1, 2, 3, 4, 15}) {
      SCOPED_TRACE(kind + " kind, " + std::to_string(steps));
      set_up("-ksp_chebyshev_kind " + kind + " -ksp_max_it " + std::to_string(steps));
      expect_same(steps - 1);
      change([](KSP solver, Mat) { ok(KSPSetInitialGuessNonzero(solver, PETSC_TRUE)); });
      expect_same(steps);
    }
  }
}

TEST_P(Smoothing, AnyPattern) {
  for (const Recipe& pattern : {recipe.with_diagonals({-31, -29, 0, 29, 31}),
                                recipe.with_diagonals({0}), recipe.with_diagonals({-55, 56})}) {
    // On a GPU, PETSc reads out of bounds for the diagonal of a matrix with many empty rows.
    if (uses_cusparse() && pattern.diagonals.size() == 2) continue;
    set_up("-ksp_max_it 3", pattern);
    expect_same(2);
  }
}

TEST_P(Smoothing, TheDiagonalIsPetscs) {
  for (const char* type : {"rowmax", "rowsum"}) {
    set_up(std::string("-pc_jacobi_abs -pc_jacobi_type ") + type);
    expect_same(1);
  }
}

TEST_P(Smoothing, FollowsEveryChange) {
  set_up("-ksp_max_it 3");
  expect_same(2);
  for (const std::function<void(KSP, Mat)>&apply : std::vector<std::function<void(KSP, Mat)>>{
           [](KSP solver, Mat) { ok(KSPChebyshevSetEigenvalues(solver, 1.6, 0.25)); },
           [&](KSP, Mat a) { fill(a, recipe.with_seed(1)); },
           [&](KSP, Mat a) {
             fill(a, recipe.with_diagonals({-33, 0, 35}));
           },
           [](KSP solver, Mat a) {
             ok(KSPSetReusePreconditioner(solver, PETSC_TRUE));
             ok(MatShift(a, 9));
           },
           [](KSP solver, Mat) { ok(KSPSetReusePreconditioner(solver, PETSC_FALSE)); },
           [](KSP solver, Mat a) {
             OwnedMat other;
             ok(MatDuplicate(a, MAT_COPY_VALUES, other.address()));
             ok(MatShift(other, 5));
             ok(KSPSetOperators(solver, a, other));
           },
           [](KSP solver, Mat) {
             PC pc = nullptr;
             ok(KSPGetPC(solver, &pc));
             ok(PCJacobiSetType(pc, PC_JACOBI_ROWSUM));
           },
           [](KSP solver, Mat) { ok(KSPChebyshevEstEigSet(solver, 0, 0.1, 0, 1.1)); },
       }) {
    change(apply);
    expect_same(2);
  }
}

TEST_P(Smoothing, AllElseStaysPetscs) {
  for (const char* more : {"-bitspmv_fuse 0", "-pc_type none", "-ksp_type richardson",
                           "-ksp_norm_type unpreconditioned", "-ksp_chebyshev_kind opt_fourth"}) {
    if (PETSC_VERSION_LT(3, 20, 0) && std::string(more).ends_with("fourth")) continue;
    SCOPED_TRACE(more);
    set_up(more);
    expect_same(0);
  }
  set_up();
  expect_same(1);
  expect_same(0, KSPSolveTranspose);
  expect_same(1);
  change([](KSP, Mat a) {
    Owned<MatNullSpace, MatNullSpaceDestroy> constants;
    ok(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, nullptr, constants.address()));
    ok(MatSetNullSpace(a, constants));
  });
  expect_same(0);
}

}  // namespace
}  // namespace bitspmv::test
