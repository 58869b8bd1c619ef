// When a matrix is attached, when it stops being so, and what each change costs.
#include "petsc/registry.hpp"
#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

using Lifetime = EachLayout;
INSTANTIATE_TEST_SUITE_P(, Lifetime, all_layouts, layout_name);

void double_it(Mat a) { ok(MatScale(a, 2)); }

TEST_P(Lifetime, DetachAndAttachAgain) {
  const Twins twins(recipe);
  twins.expect_same_after(
      [](Mat a) {
        ok(bitspmv_petsc_detach(a));
        double_it(a);
      },
      Through::petsc);
  const bitspmv_build_options options = device_options();
  for (int times = 0; times < 2; ++times) {
    ok(bitspmv_petsc_attach(twins.ours, &options));
    EXPECT_EQ(counts_of(twins.ours).products, 0);
    twins.expect_same_after(double_it);
  }
}

TEST_P(Lifetime, ADuplicateIsPetscsAndOutlivesTheOriginal) {
  OwnedMat duplicate;
  ok(MatDuplicate(Twins(recipe).ours, MAT_COPY_VALUES, duplicate.address()));
  ok(MatSetOption(duplicate, MAT_NEW_NONZERO_LOCATIONS, PETSC_FALSE));
  ok(MatStoreValues(duplicate));
  double_it(duplicate);
  ok(MatRetrieveValues(duplicate));
  expect_same_products(duplicate, make_matrix(recipe), Through::petsc);
}

TEST_P(Lifetime, ABlockMayBeAttachedToo) {
  recipe.layout = Layout::idle_rank;
  const Twins twins(recipe);
  Mat ours = blocks_of(twins.ours).front();
  Mat plain = blocks_of(twins.plain).front();
  twins.expect_same();
  expect_same_products(ours, plain, Through::petsc);
  ok(bitspmv_petsc_attach(ours, nullptr));
  twins.expect_same_after(double_it);
  expect_same_products(ours, plain);
}

TEST_P(Lifetime, AnotherTypeEndsIt) {
  for (const bool is_subclass : {false, true}) {
    const Twins twins(recipe);
    const std::string type =
        (is_parallel(twins.plain) ? "mpi" : "seq") + std::string(is_subclass ? "aijperm" : "baij");
    twins.expect_same_after(
        [&](Mat a) {
          ok(MatConvert(a, type.c_str(), MAT_INPLACE_MATRIX, &a));
          double_it(a);
        },
        Through::petsc);
  }
}

TEST_P(Lifetime, SetTypeEndsIt) {
  Twins(recipe).expect_same_after(
      [&](Mat a) {
        ok(MatSetType(a, MATDENSE));
        ok(MatSetType(a, MATAIJ));
        preallocate(a, recipe);
        fill(a, recipe.with_seed(1));
      },
      Through::petsc);
}

TEST_P(Lifetime, ItGoesWithTheContentsInHeaderReplace) {
  const Twins twins(recipe);
  twins.expect_same_after(
      [&](Mat a) { ok(MatHeaderReplace(a, make_matrix(recipe.with_seed(1)).address())); },
      Through::petsc);

  Twins others(recipe.with_seed(2));
  const auto account = petsc::attachment_of(others.ours).account();
  ok(MatHeaderReplace(twins.ours, others.ours.address()));
  ok(MatHeaderReplace(twins.plain, others.plain.address()));
  twins.expect_same_after([](Mat a) { ok(MatTranspose(a, MAT_INPLACE_MATRIX, &a)); });
  EXPECT_EQ(petsc::attachment_of(twins.ours).account(), account);
}

TEST_P(Lifetime, TheCopiesAreFreedWithTheMatrixOrByDetaching) {
  for (const bool detaches : {false, true}) {
    Twins twins(recipe);
    // Held here, by the attachment, and under the matrix's address.
    const auto account = petsc::attachment_of(twins.ours).account();
    EXPECT_EQ(account.use_count(), 3);
    ok(detaches ? bitspmv_petsc_detach(twins.ours) : MatDestroy(twins.ours.address()));
    EXPECT_EQ(account.use_count(), detaches ? 1 : 2);
  }
}

/// Builds and updates.
using Work = std::pair<std::int64_t, std::int64_t>;

class Upkeep : public testing::Test {
 protected:
  /// One block, on each rank.
  static OwnedMat make_block(bool is_incompressible) {
    OwnedMat block;
    ok(MatCreateSeqAIJ(PETSC_COMM_SELF, 100, 100, 8, nullptr, block.address()));
    fill(block, {.rows = 100, .cols = 100, .is_incompressible = is_incompressible});
    return block;
  }

  static Work work_after(const Twins& twins, const std::function<void(Mat)>& change) {
    twins.expect_same_after(change);
    return {counts_of(twins.ours).builds, counts_of(twins.ours).updates};
  }
};

TEST_F(Upkeep, CompressedValuesAreBuiltAgain) {
#ifndef PETSC_USE_COMPLEX
  const Twins twins([] { return make_block(false); });
  EXPECT_EQ(work_after(twins, double_it), Work(2, 0));
  EXPECT_EQ(work_after(twins, double_it), Work(3, 0));
#else
  GTEST_SKIP() << "complex values are never compressed";
#endif
}

TEST_F(Upkeep, OtherValuesAreUpdatedFromTheSecondChange) {
  const Twins twins([] { return make_block(true); });
  EXPECT_EQ(work_after(twins, double_it), Work(2, 0));
  EXPECT_EQ(work_after(twins, double_it), Work(2, 1));
}

TEST_F(Upkeep, TheOptionsOutlastANewPattern) {
  bitspmv_build_options options = device_options();
  options.updatable = 1;
  const Twins twins([] { return make_block(false); }, options);
  EXPECT_EQ(work_after(twins, double_it), Work(1, 1));
  EXPECT_EQ(work_after(twins, [](Mat a) { ok(MatTranspose(a, MAT_INPLACE_MATRIX, &a)); }),
            Work(2, 1));
  EXPECT_EQ(work_after(twins, double_it), Work(2, 2));
}

TEST_F(Upkeep, OtherColumnsInRowsOfTheSameLengthAreANewPattern) {
  bitspmv_build_options options = device_options();
  options.updatable = 1;
  const auto fill_at = [](Mat a, PetscInt diagonal) {
    ok(MatSeqAIJSetPreallocation(a, 1, nullptr));
    fill(a, {.rows = 10, .cols = 20, .diagonals = {diagonal}});
  };
  const auto make = [&] {
    OwnedMat a;
    ok(MatCreateSeqAIJ(PETSC_COMM_SELF, 10, 20, 1, nullptr, a.address()));
    fill_at(a, 1);
    return a;
  };
  EXPECT_EQ(work_after(Twins(make, options), [&](Mat a) { fill_at(a, 2); }), Work(2, 0));
}

}  // namespace
}  // namespace bitspmv::test
