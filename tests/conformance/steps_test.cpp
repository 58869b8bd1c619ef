// Every promise, on the paths that only large matrices take by themselves.
#include <cmath>

#include "tests/support/geometry.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/steps.hpp"
#include "tests/support/teams.hpp"

namespace bitspmv::test {
namespace {

using Steps = VariantTest;

TEST_P(Steps, EveryProductIsExact) {
  const auto subject = SolverSubject::build(small_mesh(GetParam()), GetParam());
  ASSERT_TRUE(has_steps(subject->plan(), GetParam()));
  EXPECT_TRUE(subject->is_exact({}));
  EXPECT_TRUE(subject->is_exact({.alpha = {2, 1}, .beta = {-1, 3}}));
  EXPECT_TRUE(subject->is_exact({.step = Step::dot, .beta = 2, .scalars = Place::device}));
  EXPECT_TRUE(subject->is_exact({.alpha = 0, .beta = 2, .scalars = Place::device}));
  // The sum of the squares is too long to be exact.
  for (const Step step : {Step::residual, Step::residual_in_place}) {
    EXPECT_TRUE(subject->is_within_bound(subject->with_integers({.step = step})));
  }
}

TEST_P(Steps, NearlySymmetricMatrixAndItsTransposeAreExact) {
  Csr<Number> a = small_mesh(GetParam());
  for (std::size_t k = 99; k < a.values.size(); k += 211) a.values[k] += 1;
  const bool scatters = GetParam().accumulate == Accumulate::atomic;
  const auto subject =
      SolverSubject::build(a, GetParam(), scatters ? Transposed::stored_blocks : Transposed::plan);
  ASSERT_TRUE(has_steps(subject->plan(), GetParam()));
  EXPECT_TRUE(subject->is_exact({}));
  EXPECT_TRUE(subject->is_exact({.op = Op::transpose, .beta = 1}));
  EXPECT_TRUE(subject->is_exact({.step = Step::dot, .op = Op::adjoint}));
}

TEST_P(Steps, InfAndNanKeepToTheirRows) {
  Csr<Number> a = small_mesh(GetParam());
  // The neighbours of a mirrored value in memory must not reach its row.
  if (!GetParam().imposed.local_tables)
    a.values[a.offsets[49] - 1] = a.values[a.offsets[150] - 1] = inf;
  const auto subject = SolverSubject::build(a, GetParam());
  Job job = subject->with_integers({});
  job.x[50] = job.x[72] = nan;
  job.x.front() = job.x.back() = inf;
  EXPECT_TRUE(subject->is_exact(job));
}

TEST_P(Steps, SameBitsAtAnyThreadCountAndWithAnyWorkspace) {
  // Enough for threads, with a hub that is more than a GPU stages at once.
  const auto a = with_symmetric_reals(small_mesh(GetParam(), scaled(3 * panel_rows, 650)));
  const auto serial = SolverSubject::build(a, GetParam().with_threads(1));
  const Job job = serial->with_reals({.step = Step::dot, .beta = 0.3});
  EXPECT_TRUE(serial->is_within_bound(job));
  const WatchedTeams teams(WatchedTeams::Order::backwards);
  const auto parallel = SolverSubject::build(a, GetParam().with_threads(3));
  EXPECT_TRUE(WatchedTeams::have_run());
  Workspace workspace = parallel->workspace();
  const auto prepared = parallel->prepare(job);
  prepared->run(nullptr, &workspace);
  EXPECT_TRUE(WatchedTeams::have_run());
  EXPECT_TRUE(GetParam().accumulate == Accumulate::atomic ||
              same_bits(prepared->outcome(nullptr), serial->run(job)));
}

BITSPMV_RUN_WITH_EACH_STEP(Steps);

}  // namespace
}  // namespace bitspmv::test
