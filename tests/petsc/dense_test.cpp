// Products with a dense matrix. Their numbers are small integers, so the twins' are equal.
#include <string>
#include <vector>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

/// With as many rows as `a` has rows, or columns, and `gap` elements after each column.
OwnedMat make_dense(Mat a, bool for_rows, PetscInt count, PetscInt gap = 0,
                    const std::string& type = type_for(MATDENSE)) {
  PetscInt sizes[2] = {};
  ok(MatGetLocalSize(a, &sizes[1], &sizes[0]));
  const PetscInt rows = sizes[for_rows ? 1 : 0];
  OwnedMat dense;
  ok(MatCreate(PETSC_COMM_WORLD, dense.address()));
  ok(MatSetSizes(dense, rows, PETSC_DECIDE, PETSC_DETERMINE, count));
  ok(MatSetType(dense, ((is_parallel(a) ? "mpi" : "seq") + type).c_str()));
  if (gap > 0) ok(MatDenseSetLDA(dense, rows + gap));
  ok(MatSetUp(dense));
  PetscInt first = 0;
  ok(MatGetOwnershipRange(dense, &first, nullptr));
  for (PetscInt i = first; i < first + rows; ++i) {
    for (PetscInt j = 0; j < count; ++j)
      ok(MatSetValue(dense, i, j, number(i, j, 3), INSERT_VALUES));
  }
  assemble(dense);
  return dense;
}

std::vector<PetscScalar> local_values(Mat dense) {
  PetscInt rows = 0;
  PetscInt count = 0;
  PetscInt stride = 0;
  ok(MatGetLocalSize(dense, &rows, nullptr));
  ok(MatGetSize(dense, nullptr, &count));
  ok(MatDenseGetLDA(dense, &stride));
  const PetscScalar* elements = nullptr;
  ok(MatDenseGetArrayRead(dense, &elements));
  std::vector<PetscScalar> values;
  for (PetscInt j = 0; j < count && rows > 0; ++j) {
    values.insert(values.end(), elements + j * stride, elements + j * stride + rows);
  }
  ok(MatDenseRestoreArrayRead(dense, &elements));
  return values;
}

class Dense : public EachLayout {
 protected:
  /// The two results, which the first call makes unless they are there.
  void expect_same(const Twins& twins, Mat b, Through through = Through::bitspmv) {
    const int before = times_logged("BitspmvMatMult");
    const MatReuse reuse = ours == nullptr ? MAT_INITIAL_MATRIX : MAT_REUSE_MATRIX;
    ok(MatMatMult(twins.ours, b, reuse, PETSC_DEFAULT, ours.address()));
    ok(MatMatMult(twins.plain, b, reuse, PETSC_DEFAULT, plain.address()));
    EXPECT_EQ(local_values(ours), local_values(plain));
    PetscInt rows = 0;
    ok(MatGetLocalSize(ours, &rows, nullptr));
    EXPECT_EQ(times_logged("BitspmvMatMult") - before, through == Through::bitspmv && rows > 0);
  }

  OwnedMat ours;
  OwnedMat plain;
};
INSTANTIATE_TEST_SUITE_P(, Dense, all_layouts, layout_name);

TEST_P(Dense, AnyCountOfColumns) {
  recipe.cols = 70;
  const Twins twins(recipe.with_diagonals({-31, -1, 0, 2, 33}));
  for (const PetscInt count : {1, 3, 8, 37}) {
    ours = {};
    plain = {};
    expect_same(twins, make_dense(twins.ours, false, count));
  }
}

TEST_P(Dense, GapsBetweenColumnsOfTheUsersOwnResult) {
  const Twins twins(recipe);
  ours = make_dense(twins.ours, true, 5, 3);
  plain = make_dense(twins.ours, true, 5, 3);
  expect_same(twins, make_dense(twins.ours, false, 5, 2));
}

TEST_P(Dense, AReusedProductFollowsTheMatrixAndOutlastsTheAttachment) {
  const Twins twins(recipe);
  const OwnedMat b = make_dense(twins.ours, false, 4);
  expect_same(twins, b);
  for (Mat a : {Mat{twins.ours}, Mat{twins.plain}}) fill(a, recipe.with_seed(1));
  expect_same(twins, b);
  ok(bitspmv_petsc_detach(twins.ours));
  for (Mat a : {Mat{twins.ours}, Mat{twins.plain}}) ok(MatScale(a, 3));
  expect_same(twins, b, Through::petsc);
}

TEST_P(Dense, MostlyEmptyRowsStayPetscs) {
  const Twins twins(recipe.with_diagonals({-55, 56}));
  expect_same(twins, make_dense(twins.ours, false, 3), Through::petsc);
}

TEST_P(Dense, Transposed) {
  recipe.cols = 70;
  const Twins twins(recipe);
  const OwnedMat b = make_dense(twins.ours, true, 6);
  const int before = times_logged("BitspmvMatMult");
  ok(MatTransposeMatMult(twins.ours, b, MAT_INITIAL_MATRIX, PETSC_DEFAULT, ours.address()));
  ok(MatTransposeMatMult(twins.plain, b, MAT_INITIAL_MATRIX, PETSC_DEFAULT, plain.address()));
  EXPECT_EQ(local_values(ours), local_values(plain));
  if (!is_parallel(twins.ours)) {
    EXPECT_EQ(times_logged("BitspmvMatMult"), before + 1);
  }
}

TEST_P(Dense, OnTheHostWithAMatrixOnTheGpuStaysPetscs) {
  if (!uses_cusparse()) GTEST_SKIP() << "it needs a PETSc with CUDA";
  const Twins twins(recipe);
  expect_same(twins, make_dense(twins.ours, false, 3, 0, MATDENSE), Through::petsc);
}

}  // namespace
}  // namespace bitspmv::test
