// Segments with column windows.
#include "tests/support/geometry.hpp"
#include "tests/support/solver_subject.hpp"

namespace bitspmv::test {
namespace {

using detail::ColumnWindows;

class Windows : public VariantTest {
 protected:
  static auto build(const Csr<double>& a, Variant variant = GetParam()) {
    variant.imposed.windows = true;
    return SolverSubject::build(with_imaginary_integers(a), variant);
  }

  /// Two rows, with the first and the last column of each of `count` clusters.
  static Csr<double> clusters(std::int64_t count, std::int64_t width) {
    constexpr std::int64_t pitch = 9500;
    return pattern(2, count * pitch,
                   [=](std::int64_t row) { return run(3 + row * (width - 1), count, pitch); });
  }
};

TEST_P(Windows, CoverEightClustersAndNoMore) {
  constexpr std::int64_t most = ColumnWindows::count;
  for (const auto& [a, windowed] : {std::pair{clusters(most, ColumnWindows::width), 1},
                                    {clusters(most, ColumnWindows::width + 1), 0},
                                    {clusters(most + 1, 2), 0}}) {
    const auto subject = build(a);
    EXPECT_EQ(subject->plan().windowed_blocks, windowed);
    EXPECT_TRUE(subject->is_exact({.beta = 2}));
  }
}

TEST_P(Windows, LieAmongNarrowAndWideBlocks) {
  const auto a = pattern(700, 90'000, [](std::int64_t row) -> Indices {
    if (row < 200) return row % 9 == 0 ? Indices{} : Indices{row, 40'000 + row, 89'999 - row};
    if (row == 300) return run(0, 400, 170);
    return row < 500 ? run(row, 2) : run(row, row % 3 * 5, 9000);
  });
  const auto subject = build(a);
  EXPECT_GT(subject->plan().windowed_blocks, 0);
  EXPECT_LT(subject->plan().windowed_blocks, subject->plan().blocks - 2);
  Job job = subject->with_integers({.step = Step::residual});
  job.x[0] = job.x[40'001] = nan;
  EXPECT_TRUE(subject->is_exact(job));
  // Without a plan of its own, the transpose reads the windows.
  if (GetParam().accumulate == Accumulate::segmented) subject->prepare_transpose();
  EXPECT_TRUE(subject->is_exact({.op = Op::transpose}));
}

BITSPMV_RUN_IN_ALL_TYPES(Windows, {Blocks::segment});

}  // namespace
}  // namespace bitspmv::test
