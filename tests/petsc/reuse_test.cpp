// Changes that need a matrix with a past: stored values, or results that PETSc computes again.
#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

class Reuse : public EachLayout {
 protected:
  /// `derive` makes a matrix from `source`, or refills it.
  void expect_noticed(const std::function<PetscErrorCode(MatReuse, Mat*)>& derive,
                      OnGpu on_gpu = OnGpu::both_are_right) {
    Twins twins([&] {
      OwnedMat result;
      ok(derive(MAT_INITIAL_MATRIX, result.address()));
      return result;
    });
    twins.on_gpu = on_gpu;
    fill(source, recipe.with_seed(1));
    twins.expect_same_after([&](Mat a) { ok(derive(MAT_REUSE_MATRIX, &a)); });
  }

  OwnedMat source = make_matrix(recipe);
};
INSTANTIATE_TEST_SUITE_P(, Reuse, all_layouts, layout_name);

TEST_P(Reuse, Transpose) {
  expect_noticed([&](MatReuse reuse, Mat* a) { return MatTranspose(source, reuse, a); },
                 OnGpu::both_are_stale);
}

TEST_P(Reuse, Convert) {
  const std::string type = type_for(is_parallel(source) ? MATMPIAIJ : MATSEQAIJ);
  expect_noticed(
      [&](MatReuse reuse, Mat* a) { return MatConvert(source, type.c_str(), reuse, a); });
}

TEST_P(Reuse, MatMatMult) {
  expect_noticed([&](MatReuse reuse, Mat* a) { return MatMatMult(source, source, reuse, 2, a); });
}

TEST_P(Reuse, TransposeMatMult) {
  expect_noticed(
      [&](MatReuse reuse, Mat* a) { return MatTransposeMatMult(source, source, reuse, 2, a); });
}

TEST_P(Reuse, PtAP) {
  recipe.cols = 24;
  const OwnedMat p = make_matrix(recipe);
  recipe.cols = recipe.rows;
  expect_noticed([&](MatReuse reuse, Mat* a) { return MatPtAP(source, p, reuse, 2, a); });
}

TEST_P(Reuse, SubMatrix) {
  PetscInt first = 0;
  PetscInt last = 0;
  ok(MatGetOwnershipRange(source, &first, &last));
  Owned<IS, ISDestroy> half;
  ok(ISCreateStride(PETSC_COMM_WORLD, (last - first) / 2, first, 2, half.address()));
  expect_noticed(
      [&](MatReuse reuse, Mat* a) { return MatCreateSubMatrix(source, half, half, reuse, a); });
}

TEST_P(Reuse, SubMatrices) {
  for (const PetscInt size : {recipe.rows / 2, recipe.rows}) {
    Owned<IS, ISDestroy> indices;
    ok(ISCreateStride(PETSC_COMM_SELF, size, 0, 1, indices.address()));
    const auto extract = [&](MatReuse reuse, Mat** parts) {
      ok(MatCreateSubMatrices(source, 1, indices.address(), indices.address(), reuse, parts));
    };
    Mat* ours = nullptr;
    Mat* plain = nullptr;
    extract(MAT_INITIAL_MATRIX, &ours);
    extract(MAT_INITIAL_MATRIX, &plain);
    const bitspmv_build_options options = device_options();
    ok(bitspmv_petsc_attach(ours[0], &options));
    expect_same_products(ours[0], plain[0]);
    ok(MatScale(source, 2));
    extract(MAT_REUSE_MATRIX, &ours);
    extract(MAT_REUSE_MATRIX, &plain);
    // PETSc refills the whole of a MATMPIAIJ in a routine of its own, which leaves no trace.
    if (size == recipe.rows && is_parallel(source)) assemble(ours[0]);
    expect_same_products(ours[0], plain[0], Through::bitspmv, OnGpu::both_are_stale);
    ok(MatDestroySubMatrices(1, &ours));
    ok(MatDestroySubMatrices(1, &plain));
  }
}

TEST_P(Reuse, RedundantMatrix) {
  expect_noticed([&](MatReuse reuse, Mat* a) {
    return MatCreateRedundantMatrix(source, ranks(), PETSC_COMM_SELF, reuse, a);
  });
}

TEST_P(Reuse, LocalMatrix) {
  recipe.layout = Layout::idle_rank;
  source = make_matrix(recipe);
  OwnedMat ours;
  OwnedMat plain;
  ok(MatMPIAIJGetLocalMat(source, MAT_INITIAL_MATRIX, ours.address()));
  const bitspmv_build_options options = device_options();
  ok(bitspmv_petsc_attach(ours, &options));
  ok(MatScale(source, 2));
  ok(MatMPIAIJGetLocalMat(source, MAT_REUSE_MATRIX, ours.address()));
  OwnedMat fresh = make_matrix(recipe);
  ok(MatScale(fresh, 2));
  ok(MatMPIAIJGetLocalMat(fresh, MAT_INITIAL_MATRIX, plain.address()));
  expect_same_products(ours, plain);
}

void store_and_scale(Mat a) {
  ok(MatSetOption(a, MAT_NEW_NONZERO_LOCATIONS, PETSC_FALSE));
  ok(MatStoreValues(a));
  ok(MatScale(a, 2));
}

TEST_P(Reuse, RetrieveValues) {
  Twins twins(recipe);
  twins.on_gpu = OnGpu::only_ours_is_right;
  twins.expect_same_after(store_and_scale);
  twins.expect_same_after([](Mat a) { ok(MatRetrieveValues(a)); });
}

TEST_P(Reuse, RetrieveValuesIntoNewBlocks) {
  Twins twins(recipe);
  twins.on_gpu = OnGpu::only_ours_is_right;
  const OwnedMat other = make_matrix(recipe.with_diagonals({-33, 35}));
  twins.expect_same_after([&](Mat a) {
    ok(MatAXPY(a, 1, other, DIFFERENT_NONZERO_PATTERN));
    store_and_scale(a);
  });
  twins.expect_same_after([](Mat a) { ok(MatRetrieveValues(a)); });
}

TEST_P(Reuse, SetValuesCoo) {
  const Entries entries = local_entries(source);
  const Twins twins([&] {
    OwnedMat a = make_matrix(recipe);
    Entries indices = entries;
    ok(MatSetPreallocationCOO(a, std::ssize(entries.rows), indices.rows.data(),
                              indices.columns.data()));
    ok(MatSetValuesCOO(a, entries.values.data(), INSERT_VALUES));
    return a;
  });
  twins.expect_same_after(
      [&](Mat a) { ok(MatSetValuesCOO(a, entries.values.data(), ADD_VALUES)); });
}

TEST_P(Reuse, UpdateWithArray) {
  const Entries entries = local_entries(source);
  const auto rows = static_cast<PetscInt>(entries.offsets.size() - 1);
  const Twins twins([&] {
    OwnedMat a;
    ok(MatCreateMPIAIJWithArrays(PETSC_COMM_WORLD, rows, rows, recipe.rows, recipe.cols,
                                 entries.offsets.data(), entries.columns.data(),
                                 entries.values.data(), a.address()));
    return a;
  });
  const Entries others = local_entries(make_matrix(recipe.with_seed(1)));
  twins.expect_same_after([&](Mat a) { ok(MatUpdateMPIAIJWithArray(a, others.values.data())); });
}

TEST_P(Reuse, FactorInPlace) {
  Twins(recipe).expect_same_after([](Mat a) {
    Mat block = blocks_of(a).front();
    PetscInt size = 0;
    ok(MatGetLocalSize(block, &size, nullptr));
    Owned<IS, ISDestroy> order;
    ok(ISCreateStride(PETSC_COMM_SELF, size, 0, 1, order.address()));
    ok(ISSetPermutation(order));
    MatFactorInfo info{};
    ok(MatFactorInfoInitialize(&info));
    info.fill = 1;
    ok(MatILUFactor(block, order, order, &info));
    ok(MatSetUnfactored(block));
  });
}

}  // namespace
}  // namespace bitspmv::test
