// The Matrix and Workspace objects, and promise 7 for multiplying: a bad call leaves y alone.
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "bitspmv/bitspmv.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

static_assert(!std::is_copy_constructible_v<Matrix<double>>);
static_assert(std::is_nothrow_move_constructible_v<Matrix<double>>);
static_assert(std::is_nothrow_move_assignable_v<Matrix<double>>);
static_assert(!std::is_copy_constructible_v<Workspace>);
static_assert(std::is_nothrow_move_constructible_v<Workspace>);

/// Two rows of ones, long enough to need scratch.
class MatrixOfOnes : public testing::Test {
 protected:
  static constexpr std::int64_t cols = segment_entries + 1;

  static Matrix<double> build(Accumulate accumulate = Accumulate::segmented) {
    return Matrix<double>(with_values(dense(2, cols), Vector(2 * cols, 1)).view(),
                          {.device = device(), .accumulate = accumulate});
  }

  static void expect_works(const Matrix<double>& matrix, Workspace* workspace = nullptr) {
    GuardedVector<double> ones(Vector(cols, 1));
    GuardedVector<double> sums(Vector(2, nan));
    matrix.multiply(ones.span(), sums.span(), {.workspace = workspace});
    EXPECT_EQ(sums.read(), Vector(2, cols));
  }

  GuardedVector<double> x{Vector(cols, 1), default_guard};
  GuardedVector<double> y{Vector(2, 7), default_guard};
};

class BadMultiply : public MatrixOfOnes {
 protected:
  void TearDown() override {
    EXPECT_EQ(x.read(), Vector(cols, 1));
    EXPECT_EQ(y.read(), Vector(2, 7));
    expect_works(a);
  }

  testing::AssertionResult refuses(std::string_view cause, std::span<const double> bad_x,
                                   std::span<double> bad_y, Workspace* workspace = nullptr) const {
    return throws(cause, [&] { a.multiply(bad_x, bad_y, {.workspace = workspace}); });
  }

  // An atomic product scales y first, so a check that came late would show.
  const Matrix<double> a = build(Accumulate::atomic);
};

TEST_F(BadMultiply, WrongSizes) {
  EXPECT_TRUE(refuses("x has 3 elements", x.span().first(3), y.span()));
  EXPECT_TRUE(refuses("x has 0 elements", {}, y.span()));
  EXPECT_TRUE(refuses("columns", {x.span().data(), cols + 1}, y.span()));
  EXPECT_TRUE(refuses("y has 1 elements, but the matrix has 2 rows", x.span(), y.span().first(1)));
  EXPECT_TRUE(refuses("y has 3 elements", x.span(), {y.span().data(), 3}));
}

TEST_F(BadMultiply, NullPointers) {
  double* const null = nullptr;
  EXPECT_TRUE(refuses("x is a null pointer", {null, cols}, y.span()));
  EXPECT_TRUE(refuses("y is a null pointer", x.span(), {null, 2}));
}

TEST_F(BadMultiply, MisalignedElements) {
  const auto misaligned = [](std::span<double> vector) {
    std::byte* const start = std::as_writable_bytes(vector).data() + 4;
    return std::span(reinterpret_cast<double*>(start), vector.size());
  };
  EXPECT_TRUE(refuses("x is not aligned to 8 bytes", misaligned(x.span()), y.span()));
  EXPECT_TRUE(refuses("y is not aligned to 8 bytes", x.span(), misaligned(y.span())));
}

TEST_F(BadMultiply, OverlappingVectors) {
  for (const std::int64_t start : Indices{-1, 0, 5, cols - 1}) {
    EXPECT_TRUE(refuses("x and y overlap", x.span(), {x.span().data() + start, 2})) << start;
  }
}

TEST_F(BadMultiply, WorkspaceOfAnotherMatrix) {
  Workspace of_a_dead_twin = build().workspace();
  EXPECT_TRUE(refuses("belongs to another matrix", x.span(), y.span(), &of_a_dead_twin));
}

// NOLINTBEGIN(bugprone-use-after-move): what a moved-from object does is under test.

TEST_F(BadMultiply, WorkspaceThatWasMovedFrom) {
  Workspace workspace = a.workspace();
  const Workspace heir = std::move(workspace);
  EXPECT_TRUE(refuses("workspace has been moved from", x.span(), y.span(), &workspace));
}

TEST_F(MatrixOfOnes, ThrowsOnceMovedFromAndCanBeAssignedAgain) {
  Matrix<double> a = build();
  const Matrix<double> heir = std::move(a);
  EXPECT_TRUE(throws("moved from", [&] { a.multiply(x.span(), y.span()); }));
  EXPECT_TRUE(throws("moved from", [&] { (void)a.rows(); }));
  EXPECT_TRUE(throws("moved from", [&] { (void)a.plan(); }));
  EXPECT_TRUE(throws("moved from", [&] { (void)a.workspace(); }));
  a = build();
  expect_works(a);
  expect_works(heir);
}

// NOLINTEND(bugprone-use-after-move)

TEST_F(MatrixOfOnes, KeepsItsWorkspacesThroughMoves) {
  std::optional<Matrix<double>> original = build();
  Workspace workspace = original->workspace();
  Matrix<double> moved = build();
  Workspace moved_workspace = moved.workspace();
  moved = std::move(*original);
  moved_workspace = std::move(workspace);
  original.reset();
  expect_works(moved, &moved_workspace);
  expect_works(moved);
}

TEST_F(MatrixOfOnes, KnowsItsShapeAndDevice) {
  const Matrix<double> a = build();
  EXPECT_EQ(a.rows(), 2);
  EXPECT_EQ(a.cols(), cols);
  EXPECT_EQ(a.entries(), 2 * cols);
  EXPECT_EQ(a.device(), device());
}

TEST_F(MatrixOfOnes, TakesVectorsThatTouch) {
  GuardedVector<double> both(Vector(cols + 4, 1));
  const Matrix<double> a = build();
  a.multiply(both.span().subspan(2, cols), both.span().first(2));
  a.multiply(both.span().subspan(2, cols), both.span().last(2));
  Vector expected(cols + 4, 1);
  expected[0] = expected[1] = expected[cols + 2] = expected[cols + 3] = cols;
  EXPECT_EQ(both.read(), expected);
}

TEST(EmptyMatrix, ComesFromADefaultView) {
  const Matrix<float> a(CsrView<float, int>{}, {.device = device()});
  EXPECT_EQ(a.entries(), 0);
  EXPECT_TRUE(a.plan().ranges.empty());
  Workspace workspace = a.workspace();
  EXPECT_NO_THROW(a.multiply({}, {}, {.workspace = &workspace}));
}

}  // namespace
}  // namespace bitspmv::test
