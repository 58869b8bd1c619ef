// Multiplying allocates nothing (promise 5), and a build survives any failed allocation.
#include <new>

#include "bitspmv/error.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/steps.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

using Allocation = VariantTest;

TEST_P(Allocation, NoneInMultiply) {
#ifdef __SANITIZE_THREAD__
  const Variant variant = GetParam().with_threads(1);  // this build starts its teams with new
#else
  const Variant variant = GetParam().with_threads(2);
#endif
  const auto a = dense(3, scaled(400, 3) * block_width(variant.blocks));
  // Another matrix goes first, so that the emulator has started its threads.
  EXPECT_TRUE(Subject::build(a, variant)->is_exact(integer_operands(a, 2, 3)));
  const auto subject = Subject::build(a, variant);
  Workspace workspace = subject->workspace();
  const auto product = subject->prepare(integer_operands(a, 2, 3));
  const std::int64_t before = allocations_made();
  product->multiply();
  product->multiply(nullptr, &workspace);
  EXPECT_EQ(allocations_made(), before);
}

TEST_P(Allocation, NoneInFusedOrTransposedProducts) {
  const auto a = with_imaginary_integers(dense(5, 5));
  const bool is_atomic = GetParam().accumulate == Accumulate::atomic;
  const auto subject =
      SolverSubject::build(a, GetParam(), is_atomic ? Transposed::stored_blocks : Transposed::plan);
  // Another matrix goes first, so that the emulator has started its threads.
  EXPECT_TRUE(SolverSubject::build(a, GetParam())->is_exact({.step = Step::dot}));
  for (const Job& job : {Job{.step = Step::dot, .scalars = Place::device},
                         Job{.step = Step::residual, .op = Op::adjoint, .result = Place::host}}) {
    const auto prepared = subject->prepare(subject->with_integers(job));
    const std::int64_t before = allocations_made();
    prepared->run();
    EXPECT_EQ(allocations_made(), before) << job;
  }
}

/// Builds a matrix and a workspace, with one allocation failing. False if there were too few.
bool build_with_failure(const Csr<double>& a, const Variant& variant, std::int64_t successes) {
  const ScopedAllocationFailure failure(successes);
  try {
    (void)Subject::build(a, variant)->workspace();
  } catch (const std::bad_alloc&) {
    EXPECT_TRUE(failure.has_struck());
  } catch (const Error& error) {
    EXPECT_TRUE(failure.has_struck()) << error.what();
  }
  return failure.has_struck();
}

TEST_P(Allocation, FailureAtAnyPointOfABuildLeaksNothingAndHarmsNothing) {
  // Two panels, and a shared row that needs sorting and merging. The host divides a sort among
  // threads from 2¹⁴ keys on.
  const std::int64_t length = scaled(1 << 14, block_width(GetParam().blocks)) + 9;
  const auto a = pattern(panel_rows + 1, length, [&](std::int64_t row) {
    Indices columns = row == panel_rows ? run(length - 1, length, -1) : Indices{};
    if (row % panel_rows == 0) columns.push_back(4);
    return columns;
  });
  const Variant variant = GetParam().with_threads(2);
  const auto bystander = Subject::build(a, variant);
  const std::int64_t alive = allocations_alive();
  std::int64_t successes = 0;
  for (; build_with_failure(a, variant, successes); ++successes) {
    ASSERT_EQ(allocations_alive(), alive) << "after " << successes << " allocations";
  }
  EXPECT_GT(successes, 0);
  EXPECT_TRUE(bystander->is_exact(integer_operands(a)));
}

BITSPMV_RUN_IN_VARIANTS(Allocation);

using AllocationWithSteps = VariantTest;

TEST_P(AllocationWithSteps, NoneInProducts) {
  const auto subject = SolverSubject::build(small_mesh(GetParam()), GetParam().with_threads(1));
  EXPECT_TRUE(subject->is_exact({}));  // The emulator starts its threads.
  const auto prepared = subject->prepare(subject->with_integers({.step = Step::dot}));
  const auto sweep = subject->prepare(subject->with_integers({.step = Step::relax}));
  subject->prepare_vectors(4);
  const auto many = subject->prepare(subject->columns_with_integers({}, 5),
                                     {5, Order::column_major, Order::row_major});
  const std::int64_t before = allocations_made();
  prepared->run();
  sweep->run();
  many->run();
  EXPECT_EQ(allocations_made(), before);
}

BITSPMV_RUN_WITH_EACH_STEP(AllocationWithSteps);

TEST(AllocationInSteps, FailureAtAnyPointLeaksNothing) {
  const Csr<double> a = with_real_values(banded(100, 100, {0, 1, 2}));
  Csr<double> symmetric = banded(300, 300, {-1, 0, 1});
  for (std::int64_t k = 0; k < symmetric.entries(); ++k) {
    symmetric.values[k] = 0.1 * static_cast<double>(k % 3 == 0 ? k : k - k % 3 + 1);
  }
  const Variant mirrored{.blocks = Blocks::band, .imposed = {.mirroring = true}};
  ASSERT_GT(Subject::build(symmetric, mirrored)->plan().mirrored_entries, 0);
  const auto expect_no_leak = [](const Csr<double>& matrix, const Variant& variant) {
    const std::int64_t alive = allocations_alive();
    for (std::int64_t successes = 0; build_with_failure(matrix, variant, successes); ++successes) {
      ASSERT_EQ(allocations_alive(), alive) << variant << " after " << successes << " allocations";
    }
  };
  expect_no_leak(symmetric, mirrored);
  expect_no_leak(a, {.imposed = {.reordering = true}});
  expect_no_leak(a, {.imposed = {.local_tables = true, .slabs = 2}});
}

}  // namespace
}  // namespace bitspmv::test
