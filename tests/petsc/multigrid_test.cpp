// Whole solvers, attached in one call.
#include <functional>
#include <string>
#include <vector>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

constexpr PetscInt side = 32;
constexpr const char* multigrid =
    "-ksp_type cg -pc_type gamg -mg_levels_ksp_type chebyshev -mg_levels_pc_type jacobi "
    "-pc_gamg_coarse_eq_limit 20 -pc_gamg_process_eq_limit 1 -bitspmv_min_entries 0 ";

PC preconditioner_of(KSP solver) {
  PC pc = nullptr;
  ok(KSPGetPC(solver, &pc));
  return pc;
}

/// The operator and the interpolation of each level but the coarsest, from the finest down.
std::vector<Mat> multiplied_matrices(PC pc) {
  PetscInt levels = 0;
  ok(PCMGGetLevels(pc, &levels));
  std::vector<Mat> matrices;
  for (PetscInt level = levels - 1; level > 0; --level) {
    KSP smoother = nullptr;
    ok(PCMGGetSmoother(pc, level, &smoother));
    ok(KSPGetOperators(smoother, &matrices.emplace_back(), nullptr));
    ok(PCMGGetInterpolation(pc, level, &matrices.emplace_back()));
  }
  return matrices;
}

class WholeSolvers : public EachLayout {
 protected:
  WholeSolvers() {
    for (Side* one : {&ours, &plain}) {
      one->a = make_laplacian(GetParam(), side, true);
      ok(KSPCreate(PETSC_COMM_WORLD, one->solver.address()));
    }
  }

  void attach() const {
    const bitspmv_build_options given = device_options();
    ok(bitspmv_petsc_attach_solver(ours.solver, &given));
  }

  void configure() {
    for (Side* one : {&ours, &plain}) {
      ok(KSPSetOperators(one->solver, one->a, one->a));
      ok(KSPSetFromOptions(one->solver));
    }
  }

  void expect_same_solution() const {
    const OwnedVec b = make_vector(ours.a, true, 1);
    const OwnedVec actual = make_vector(ours.a, false, 2);
    const OwnedVec expected = make_vector(ours.a, false, 2);
    PetscInt iterations[2] = {};
    ok(KSPSolve(ours.solver, b, actual));
    ok(KSPSolve(plain.solver, b, expected));
    ok(KSPGetIterationNumber(ours.solver, &iterations[0]));
    ok(KSPGetIterationNumber(plain.solver, &iterations[1]));
    EXPECT_EQ(iterations[0], iterations[1]);
    EXPECT_GT(iterations[0], 1);
    PetscReal size = 0;
    PetscReal difference = 0;
    ok(VecNorm(expected, NORM_INFINITY, &size));
    ok(VecAXPY(actual, -1, expected));
    ok(VecNorm(actual, NORM_INFINITY, &difference));
    EXPECT_LT(difference, PETSC_SQRT_MACHINE_EPSILON * size);
  }

  static void expect_every_level(PC pc) {
    const std::vector<Mat> matrices = multiplied_matrices(pc);
    EXPECT_GE(matrices.size(), 4U);
    for (Mat matrix : matrices) EXPECT_GT(counts_of(matrix).products, 0);
  }
  void expect_every_level() const { expect_every_level(preconditioner_of(ours.solver)); }

  struct Side {
    OwnedMat a;
    OwnedKsp solver;
  };
  Side ours;
  Side plain;
};
INSTANTIATE_TEST_SUITE_P(, WholeSolvers, all_layouts, layout_name);

TEST_P(WholeSolvers, BeforeTheSolverHasATypeOrAMatrix) {
  const Options options(multigrid);
  attach();
  configure();
  expect_same_solution();
  expect_every_level();
  for (Mat matrix : multiplied_matrices(preconditioner_of(plain.solver))) {
    EXPECT_EQ(counts_of(matrix).products, 0);
  }
}

TEST_P(WholeSolvers, AfterTheSetUpItServesThePreconditionerAlone) {
  const Options options(multigrid);
  configure();
  ok(KSPSetUp(ours.solver));
  attach();
  ok(PCApply(preconditioner_of(ours.solver), make_vector(ours.a, true, 1),
             make_vector(ours.a, false, 2)));
  expect_every_level();
}

TEST_P(WholeSolvers, ThroughEveryNewSetUp) {
  const Options options(multigrid + std::string("-bitspmv_fuse"));
  configure();
  attach();
  for (const std::function<void(Side&)>& change : std::vector<std::function<void(Side&)>>{
           [](Side&) {},
           [](Side& one) { ok(MatShift(one.a, 0.125)); },
           [](Side& one) {
             for (const PetscInt i : {PetscInt{0}, side * side - 1}) {
               ok(MatSetValue(one.a, i, side * side - 1 - i, -0.25, INSERT_VALUES));
             }
             assemble(one.a);
           },
           [](Side& one) { ok(KSPSetType(one.solver, KSPGMRES)); },
           [](Side& one) {
             one.a = make_laplacian(GetParam(), side, false);
             ok(KSPSetOperators(one.solver, one.a, one.a));
           },
       }) {
    change(ours);
    change(plain);
    expect_same_solution();
    expect_every_level();
  }
}

TEST_P(WholeSolvers, FusedLevelsMakeNoOtherProduct) {
  const Options options(multigrid + std::string("-bitspmv_fuse"));
  configure();
  attach();
  expect_same_solution();
  const int before = times_logged("BitspmvRelax");
  PC pc = preconditioner_of(ours.solver);
  ok(PCApply(pc, make_vector(ours.a, true, 1), make_vector(ours.a, false, 2)));
  // On each level: one from zero, the residual, and two on the way up.
  EXPECT_EQ(times_logged("BitspmvRelax") - before, 2 * std::ssize(multiplied_matrices(pc)));
}

TEST_P(WholeSolvers, OtherCyclesAndSmoothers) {
  for (const char* more : {"-pc_mg_cycle_type w", "-pc_mg_type full -ksp_type gmres",
                           "-mg_levels_pc_type sor", "-ksp_type bicg"}) {
    SCOPED_TRACE(more);
    const Options options(multigrid + std::string("-bitspmv_fuse ") + more);
    for (Side* one : {&ours, &plain}) {
      one->solver = {};
      ok(KSPCreate(PETSC_COMM_WORLD, one->solver.address()));
    }
    configure();
    attach();
    expect_same_solution();
    expect_every_level();
  }
}

TEST_P(WholeSolvers, SmallLevelsStayPetscsAndASecondCallReplacesTheOptions) {
  {
    const Options options(multigrid);
    configure();
    attach();
    expect_same_solution();
  }
  const Options options("-bitspmv_min_entries " + std::to_string(4 * side * side / ranks()));
  attach();
  expect_same_solution();
  const std::vector<Mat> matrices = multiplied_matrices(preconditioner_of(ours.solver));
  EXPECT_GT(counts_of(matrices.front()).products, 0);
  EXPECT_EQ(counts_of(matrices.back()).products, 0);
}

TEST_P(WholeSolvers, TheUsersOwnAttachmentIsKept) {
  const Options options("-ksp_type cg -pc_type jacobi -bitspmv_min_entries 1000000");
  bitspmv_build_options given = device_options();
  given.updatable = 1;
  ok(bitspmv_petsc_attach(ours.a, &given));
  configure();
  attach();
  for (Side* one : {&ours, &plain}) ok(MatShift(one->a, 4));
  expect_same_solution();
  EXPECT_GT(counts_of(ours.a).updates, 0);
}

TEST_P(WholeSolvers, NullOptionsComeFromTheDatabase) {
  const Options options("-ksp_type cg -pc_type jacobi -bitspmv_min_entries 0 -bitspmv_updatable");
  configure();
  ok(bitspmv_petsc_attach_solver(ours.solver, nullptr));
  for (int solve = 0; solve < 2; ++solve) {
    for (Side* one : {&ours, &plain}) ok(MatShift(one->a, 4));
    expect_same_solution();
  }
  EXPECT_GT(counts_of(ours.a).updates, 0);
}

TEST_P(WholeSolvers, AnOperatorOfAnotherTypeIsLeft) {
  const Options options("-ksp_type cg -pc_type jacobi -bitspmv_min_entries 0");
  for (Side* one : {&ours, &plain}) {
    ok(MatConvert(one->a, MATBAIJ, MAT_INPLACE_MATRIX, one->a.address()));
  }
  configure();
  attach();
  expect_same_solution();
  EXPECT_EQ(counts_of(ours.a).products, 0);
}

TEST_P(WholeSolvers, MultigridInsideAComposite) {
  const Options options(
      "-ksp_type gmres -pc_type composite -pc_composite_pcs gamg,jacobi -bitspmv_min_entries 0 "
      "-sub_0_pc_gamg_coarse_eq_limit 20");
  configure();
  attach();
  expect_same_solution();
  PC member = nullptr;
  ok(PCCompositeGetPC(preconditioner_of(ours.solver), 0, &member));
  expect_every_level(member);
}

TEST_P(WholeSolvers, MultigridInsideAnInnerSolver) {
  const Options options(
      "-ksp_type fgmres -pc_type ksp -ksp_ksp_max_it 2 -ksp_pc_type gamg -bitspmv_min_entries 0 "
      "-ksp_pc_gamg_coarse_eq_limit 20");
  configure();
  attach();
  expect_same_solution();
  KSP inner = nullptr;
  ok(PCKSPGetKSP(preconditioner_of(ours.solver), &inner));
  expect_every_level(preconditioner_of(inner));
}

TEST_P(WholeSolvers, ASubdomainThatIsTheWholeMatrixFollowsOneNewValue) {
  if (uses_cusparse()) GTEST_SKIP() << "PETSc's own copy on the GPU does not";
  const Options options(
      "-ksp_type fgmres -pc_type asm -pc_asm_overlap 64 -sub_ksp_type richardson -sub_ksp_max_it 8 "
      "-sub_pc_type jacobi -bitspmv_min_entries 0");
  configure();
  attach();
  expect_same_solution();
  for (Side* one : {&ours, &plain}) {
    ok(MatSetValue(one->a, 100, 101, -0.125, INSERT_VALUES));
    assemble(one->a);
  }
  expect_same_solution();
  KSP* subdomains = nullptr;
  ok(PCASMGetSubKSP(preconditioner_of(ours.solver), nullptr, nullptr, &subdomains));
  Mat block = nullptr;
  ok(KSPGetOperators(subdomains[0], &block, nullptr));
  if (rank() == 0) {
    EXPECT_GT(counts_of(block).products, 0);
  }
}

TEST_P(WholeSolvers, MultigridInsideAFieldSplit) {
  const Options options(
      "-ksp_type fgmres -pc_type fieldsplit -bitspmv_min_entries 0 -fieldsplit_0_ksp_type preonly "
      "-fieldsplit_0_pc_type gamg -fieldsplit_0_pc_gamg_coarse_eq_limit 10 "
      "-fieldsplit_1_ksp_type preonly -fieldsplit_1_pc_type bjacobi -fieldsplit_1_sub_ksp_type cg "
      "-fieldsplit_1_sub_ksp_rtol 1e-13 -fieldsplit_1_sub_pc_type jacobi");
  configure();
  PetscInt first = 0;
  PetscInt last = 0;
  ok(MatGetOwnershipRange(ours.a, &first, &last));
  const PetscInt middle = first + (last - first) * 3 / 4;
  for (const auto& [begin, end] : {std::pair{first, middle}, {middle, last}}) {
    Owned<IS, ISDestroy> field;
    ok(ISCreateStride(PETSC_COMM_WORLD, end - begin, begin, 1, field.address()));
    for (Side* one : {&ours, &plain}) {
      ok(PCFieldSplitSetIS(preconditioner_of(one->solver), nullptr, field));
    }
  }
  attach();
  expect_same_solution();

  PetscInt count = 0;
  KSP* splits = nullptr;
  ok(PCFieldSplitGetSubKSP(preconditioner_of(ours.solver), &count, &splits));
  expect_every_level(preconditioner_of(splits[0]));
  KSP* subdomains = nullptr;
  ok(PCBJacobiGetSubKSP(preconditioner_of(splits[1]), nullptr, nullptr, &subdomains));
  Mat block = nullptr;
  ok(KSPGetOperators(subdomains[0], &block, nullptr));
  EXPECT_EQ(counts_of(block).products > 0, last > first);
  ok(PetscFree(splits));
}

}  // namespace
}  // namespace bitspmv::test
