// What is refused, and that it does no harm.
#include <limits>
#include <span>
#include <string>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

PetscErrorCode keep_message(MPI_Comm, int, const char*, const char*, PetscErrorCode code,
                            PetscErrorType type, const char* message, void* kept) {
  if (type == PETSC_ERROR_INITIAL) *static_cast<std::string*>(kept) = message;
  return code;
}

void expect_error(PetscErrorCode expected, const char* cause,
                  const std::function<PetscErrorCode()>& call) {
  std::string message;
  ok(PetscPushErrorHandler(keep_message, &message));
  const PetscErrorCode code = call();
  ok(PetscPopErrorHandler());
  EXPECT_EQ(code, expected) << message;
  EXPECT_NE(message.find(cause), std::string::npos) << message;
}

void expect_no_attach(PetscErrorCode expected, const char* cause, Mat matrix,
                      const bitspmv_build_options& options = device_options()) {
  expect_error(expected, cause, [&] { return bitspmv_petsc_attach(matrix, &options); });
}

using Refusals = EachLayout;
INSTANTIATE_TEST_SUITE_P(, Refusals, all_layouts, layout_name);

TEST_P(Refusals, OtherTypes) {
  if (uses_cusparse()) GTEST_SKIP() << "PETSc fails in some of these conversions";
  for (const char* name : {"baij", "dense", "sell", "aijperm"}) {
    const OwnedMat plain = make_matrix(recipe);
    const std::string type = (is_parallel(plain) ? "mpi" : "seq") + std::string(name);
    OwnedMat other;
    ok(MatConvert(plain, type.c_str(), MAT_INITIAL_MATRIX, other.address()));
    expect_no_attach(PETSC_ERR_SUP, name, other);
    ok(bitspmv_petsc_detach(other));
    PetscBool is_equal = PETSC_FALSE;
    ok(MatMultEqual(other, plain, 1, &is_equal));
    EXPECT_TRUE(is_equal);
  }
}

TEST_P(Refusals, Unassembled) {
  OwnedMat bare;
  ok(MatCreate(PETSC_COMM_WORLD, bare.address()));
  expect_no_attach(PETSC_ERR_ARG_WRONGSTATE, "not assembled", bare);
  ok(bitspmv_petsc_detach(bare));
  EXPECT_EQ(counts_of(bare).builds, 0);

  const OwnedMat matrix = make_matrix(recipe);
  ok(MatSetValue(matrix, 0, 0, 1, ADD_VALUES));
  expect_no_attach(PETSC_ERR_ARG_WRONGSTATE, "not assembled", matrix);
  assemble(matrix);
}

TEST_P(Refusals, Factored) {
  const OwnedMat matrix = make_matrix(recipe);
  ok(MatSetFactorType(matrix, MAT_FACTOR_LU));
  expect_no_attach(PETSC_ERR_ARG_WRONGSTATE, "factored", matrix);
  ok(MatSetFactorType(matrix, MAT_FACTOR_NONE));
}

template <class Entry>
void swap_products(PetscErrorCode (*get)(Mat, MatOperation, Entry*), Mat matrix) {
  Entry transposed = nullptr;
  ok(get(matrix, MATOP_MULT_TRANSPOSE, &transposed));
  ok(MatSetOperation(matrix, MATOP_MULT, transposed));
}

TEST_P(Refusals, AProductOfTheUsersOwn) {
  const OwnedMat matrix = make_matrix(recipe);
  swap_products(MatGetOperation, matrix);
  expect_no_attach(PETSC_ERR_SUP, "MatSetOperation", matrix);
}

TEST_P(Refusals, ABlocksProductOfTheUsersOwnIsNeverPassedOver) {
  recipe.layout = Layout::idle_rank;
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.ours, false, 1);
  std::vector<std::vector<PetscScalar>> results;
  for (Mat matrix : {Mat{twins.ours}, Mat{twins.plain}}) {
    swap_products(MatGetOperation, blocks_of(matrix).front());
    const OwnedVec y = make_vector(matrix, true, 2);
    ok(MatMult(matrix, x, y));
    results.push_back(gather(y));
  }
  EXPECT_EQ(results[0], results[1]);
  expect_no_attach(PETSC_ERR_SUP, "MatSetOperation", twins.plain);
}

TEST_P(Refusals, AnyOneValueThatChangedBehindPetscsBackIfAllAreChecked) {
  OwnedMat block;
  constexpr PetscInt size = 301;
  ok(MatCreateSeqAIJ(PETSC_COMM_SELF, size, size, 1, nullptr, block.address()));
  fill(block, {.rows = size, .cols = size, .diagonals = {0}});
  ok(PetscOptionsSetValue(nullptr, "-bitspmv_check_values", nullptr));
  ok(bitspmv_petsc_attach(block, nullptr));
  ok(PetscOptionsClearValue(nullptr, "-bitspmv_check_values"));
  PetscScalar* values = nullptr;
  ok(MatSeqAIJGetCSRAndMemType(block, nullptr, nullptr, &values, nullptr));
  const OwnedVec x = make_vector(block, false, 1);
  const OwnedVec y = make_vector(block, true, 2);
  for (PetscScalar& value : std::span(values, size)) {
    value = -value;
    expect_error(PETSC_ERR_ARG_WRONGSTATE, "MatAssemblyEnd", [&] { return MatMult(block, x, y); });
    value = -value;
  }
  ok(MatMult(block, x, y));
}

TEST_P(Refusals, BadOptionsLeaveTheMatrixAsItWas) {
  const Twins twins(recipe);
  for (Mat matrix : {Mat{twins.ours}, Mat{twins.plain}}) {
    bitspmv_build_options options = device_options();
    options.size = 0;
    expect_no_attach(PETSC_ERR_ARG_WRONG, "_INIT", matrix, options);
    options = device_options();
    options.blocks = 9;
    expect_no_attach(PETSC_ERR_ARG_WRONG, "unknown value 9", matrix, options);
    if (bitspmv_gpu_count() > 0) continue;
    options = device_options();
    options.device = BITSPMV_DEVICE_CUDA;
    expect_no_attach(PETSC_ERR_GPU, "bitspmv: ", matrix, options);
  }
  twins.expect_same();
  EXPECT_EQ(counts_of(twins.plain).builds, 0);
}

TEST(SolverRefusals, BadOptionsAreFoundBeforeThereIsAMatrix) {
  OwnedKsp solver;
  ok(KSPCreate(PETSC_COMM_WORLD, solver.address()));
  bitspmv_build_options given = device_options();
  given.blocks = 9;
  expect_error(PETSC_ERR_ARG_WRONG, "unknown value 9",
               [&] { return bitspmv_petsc_attach_solver(solver, &given); });
  const Options options("-bitspmv_threads -3");
  expect_error(PETSC_ERR_ARG_WRONG, "threads",
               [&] { return bitspmv_petsc_attach_solver(solver, nullptr); });
}

TEST_P(Refusals, ValuesThatChangedBehindPetscsBack) {
  if (uses_cusparse()) GTEST_SKIP() << "values on a GPU are not sampled";
  recipe.rows = recipe.cols = 2000;
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.ours, false, 1);
  const OwnedVec y = make_vector(twins.ours, true, 2);
  for (Mat matrix : {Mat{twins.ours}, Mat{twins.plain}}) negate_behind_petscs_back(matrix);
  // The refusal comes before the halo exchange, which a rank without rows would start alone.
  if (GetParam() == Layout::even || rank() != 1) {
    expect_error(PETSC_ERR_ARG_WRONGSTATE, "MatAssemblyEnd",
                 [&] { return MatMult(twins.ours, x, y); });
  }
  assemble(twins.ours);
  twins.expect_same();
}

TEST_P(Refusals, ANanIsNoChange) {
  const OwnedMat matrix = make_matrix(recipe);
  ok(MatSetValue(matrix, 0, 0, std::numeric_limits<PetscReal>::quiet_NaN(), INSERT_VALUES));
  assemble(matrix);
  const bitspmv_build_options options = device_options();
  ok(bitspmv_petsc_attach(matrix, &options));
  const OwnedVec y = make_vector(matrix, true, 2);
  ok(MatMult(matrix, make_vector(matrix, false, 1), y));
  const std::vector<PetscScalar> result = gather(y);
  EXPECT_NE(result[0], result[0]);
  EXPECT_EQ(result[1], result[1]);
}

TEST_P(Refusals, NullPointers) {
  const OwnedMat matrix = make_matrix(recipe);
  bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
  const char* const cause = "null pointer";
  expect_no_attach(PETSC_ERR_ARG_WRONG, cause, nullptr);
  expect_error(PETSC_ERR_ARG_WRONG, cause, [] { return bitspmv_petsc_detach(nullptr); });
  expect_error(PETSC_ERR_ARG_WRONG, cause,
               [] { return bitspmv_petsc_attach_solver(nullptr, nullptr); });
  expect_error(PETSC_ERR_ARG_WRONG, cause,
               [&] { return bitspmv_petsc_get_counts(nullptr, &counts); });
  expect_error(PETSC_ERR_ARG_WRONG, cause,
               [&] { return bitspmv_petsc_get_counts(matrix, nullptr); });
}

}  // namespace
}  // namespace bitspmv::test
