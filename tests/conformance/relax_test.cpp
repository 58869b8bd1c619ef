// y ← α·d∘(b − A·x) + β·y + γ·x through the public interface, for every type and plan.
#include "tests/support/guarded_vector.hpp"
#include "tests/support/steps.hpp"

namespace bitspmv::test {
namespace {

void expect_exact_sweeps(const SolverSubject& subject) {
  Job job = subject.with_integers(
      {.step = Step::relax, .alpha = {2, 1}, .beta = {-1, 3}, .gamma = {3, -2}});
  EXPECT_TRUE(subject.is_exact(job));
  job.scalars = Place::device;
  job.b.clear();
  EXPECT_TRUE(subject.is_exact(job));
  // Jacobi's sweep, into a y of NaNs.
  job = subject.with_integers({.step = Step::relax});
  EXPECT_TRUE(subject.is_exact(job));
  job.scale.clear();
  job.x[7] = inf;
  EXPECT_TRUE(subject.is_exact(job));
}

using Relax = VariantTest;

TEST_P(Relax, IsExact) {
  expect_exact_sweeps(
      *SolverSubject::build(with_imaginary_integers(assorted_square()), GetParam()));
}

BITSPMV_RUN_IN_ALL_TYPES(Relax, {Blocks::tile, Blocks::band, Blocks::segment});

using RelaxWithSteps = VariantTest;

TEST_P(RelaxWithSteps, IsExact) {
  expect_exact_sweeps(*SolverSubject::build(small_mesh(GetParam()), GetParam()));
}

BITSPMV_RUN_WITH_EACH_STEP(RelaxWithSteps);

TEST(RelaxByHand, DefaultsAndBInPlace) {
  const Csr<double> a{2, 2, {0, 2, 3}, {0, 1, 1}, {4, 1, 2}};
  for (const Accumulate mode : {Accumulate::segmented, Accumulate::atomic}) {
    const Matrix<double> matrix(a.view(), {.device = device(), .accumulate = mode});
    GuardedVector<double> x(Vector{1, 2});
    GuardedVector<double> y(Vector{nan, nan});
    matrix.relax(x.span(), y.span());
    EXPECT_EQ(y.read(), (Vector{-5, -2}));
    matrix.relax(x.span(), y.span(), {.b = y.span(), .scale = x.span(), .beta = 10});
    EXPECT_EQ(y.read(), (Vector{-60, -30}));
  }
}

}  // namespace
}  // namespace bitspmv::test
