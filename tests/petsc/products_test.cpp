// Products of a matrix that does not change.
#include <utility>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

using Products = EachLayout;
INSTANTIATE_TEST_SUITE_P(, Products, all_layouts, layout_name);

TEST_P(Products, Banded) { Twins(recipe).expect_same(); }

TEST_P(Products, EveryRowReachesAnotherRank) {
  Twins(recipe.with_diagonals({-31, -29, 0, 29, 31})).expect_same();
}

TEST_P(Products, OnlyTheDiagonal) { Twins(recipe.with_diagonals({0})).expect_same(); }

TEST_P(Products, FewRowsHaveAnEntry) { Twins(recipe.with_diagonals({-55, 56})).expect_same(); }

TEST_P(Products, NoEntries) { Twins(recipe.with_diagonals({})).expect_same(); }

TEST_P(Products, AnyShape) {
  for (const auto& [rows, cols] : {std::pair{23, 60}, {60, 23}, {1, 1}, {0, 5}, {5, 0}, {0, 0}}) {
    recipe.rows = rows;
    recipe.cols = cols;
    Twins(recipe).expect_same();
  }
}

TEST_P(Products, Inodes) {
  recipe.node_size = 3;
  Twins(recipe).expect_same_after([&](Mat a) { fill(a, recipe.with_diagonals({2, 9})); });
}

TEST_P(Products, AnyOptions) {
  recipe.rows = recipe.cols = 500;
  recipe.is_incompressible = true;
  for (const int blocks : {BITSPMV_BLOCKS_TILE, BITSPMV_BLOCKS_BAND, BITSPMV_BLOCKS_SEGMENT}) {
    bitspmv_build_options options = device_options();
    options.blocks = blocks;
    options.threads = blocks;
    options.transpose = blocks == BITSPMV_BLOCKS_TILE ? 1 : 0;
    if (blocks == BITSPMV_BLOCKS_BAND) options.accumulate = BITSPMV_ACCUMULATE_ATOMIC;
    Twins(recipe, options).expect_same();
  }
}

TEST_P(Products, EachRankChoosesForItself) {
  const OwnedMat ours = make_matrix(recipe);
  const bitspmv_build_options options = device_options();
  if (rank() == 0) ok(bitspmv_petsc_attach(ours, &options));
  if (rank() == 2) ok(bitspmv_petsc_attach(ours, nullptr));
  expect_same_products(ours, make_matrix(recipe),
                       rank() % 2 == 0 && rank() <= 2 ? Through::bitspmv : Through::petsc);
}

TEST_P(Products, XMayBeTheAddend) {
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.plain, false, 1);
  const auto result = [&](Mat a) {
    const OwnedVec z = make_vector(a, true, 2);
    ok(MatMultAdd(a, x, x, z));
    return gather(z);
  };
  EXPECT_EQ(result(twins.ours), result(twins.plain));
}

TEST_P(Products, HermitianTranspose) {
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.plain, true, 1);
  const auto result = [&](Mat a) {
    const OwnedVec z = make_vector(a, false, 2);
    ok(MatMultHermitianTranspose(a, x, z));
    return gather(z);
  };
  EXPECT_EQ(result(twins.ours), result(twins.plain));
  EXPECT_GT(counts_of(twins.ours).products, 0);
}

TEST_P(Products, TheResultForgetsItsOldNorm) {
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.plain, false, 1);
  const auto norm_after = [&](Mat a) {
    const OwnedVec z = make_vector(a, true, 2);
    PetscReal norm = 0;
    ok(VecNorm(z, NORM_INFINITY, &norm));
    ok(MatMult(a, x, z));
    ok(VecNorm(z, NORM_INFINITY, &norm));
    return norm;
  };
  EXPECT_EQ(norm_after(twins.ours), norm_after(twins.plain));
}

TEST_P(Products, LogAsManyFlopsAsPetsc) {
  if (uses_cusparse()) GTEST_SKIP() << "PETSc counts them otherwise on a GPU";
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.plain, false, 1);
  const OwnedVec z = make_vector(twins.plain, true, 2);
  const auto flops = [&](Mat a) {
    std::vector<PetscLogDouble> totals(5);
    ok(PetscGetFlops(totals.data()));
    ok(MatMult(a, x, z));
    ok(PetscGetFlops(&totals[1]));
    ok(MatMultAdd(a, x, z, z));
    ok(PetscGetFlops(&totals[2]));
    ok(MatMultTranspose(a, x, z));
    ok(PetscGetFlops(&totals[3]));
    ok(MatMultTransposeAdd(a, x, z, z));
    ok(PetscGetFlops(&totals[4]));
    const PetscLogDouble start = totals[0];
    for (PetscLogDouble& total : totals) total -= start;
    return totals;
  };
  EXPECT_EQ(flops(twins.ours), flops(twins.plain));
}

TEST_P(Products, BuildOnceAndTheTransposeOnDemand) {
  const Twins twins(recipe);
  const auto blocks = std::ssize(blocks_of(twins.ours));
  const int builds = times_logged("BitspmvBuild");
  const int products = times_logged("BitspmvMult");
  ok(MatMult(twins.ours, make_vector(twins.ours, false, 1), make_vector(twins.ours, true, 2)));
  EXPECT_EQ(times_logged("BitspmvMult"), products + blocks);
  EXPECT_EQ(times_logged("BitspmvBuild"), builds);
  twins.expect_same();
  twins.expect_same();
  EXPECT_EQ(times_logged("BitspmvBuild"), builds + blocks);
  EXPECT_EQ(counts_of(twins.ours).builds, blocks);
  EXPECT_EQ(counts_of(twins.ours).updates, 0);
}

}  // namespace
}  // namespace bitspmv::test
