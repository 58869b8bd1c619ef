// What α, β, x and y may be: promises 1, 3 and 4, and the alignment of promise 7.
#include <limits>

#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

class AnyOperands : public VariantTest {
 protected:
  const Csr<double> a = assorted();
  const bool is_f32 = GetParam().precision == Precision::f32;
};

TEST_P(AnyOperands, EveryAlphaAndBetaOnOneMatrix) {
  const auto subject = Subject::build(a, GetParam());
  for (const double alpha : {0.0, 1.0, -1.0, 2.5}) {
    for (const double beta : {0.0, 1.0, -1.0, 2.5}) {
      EXPECT_TRUE(subject->is_exact(integer_operands(a, alpha, beta))) << alpha << ", " << beta;
    }
  }
}

TEST_P(AnyOperands, NegativeZeroBetaDoesNotReadY) {
  EXPECT_TRUE(Subject::build(a, GetParam())->is_exact(integer_operands(a, 2, -0.0)));
}

TEST_P(AnyOperands, ZeroAlphaReadsNeitherMatrixNorX) {
  const auto subject = Subject::build(with_values(a, Vector(a.entries(), nan)), GetParam());
  const Vector x(a.cols, nan);
  EXPECT_EQ(subject->multiply({x, Vector(a.rows, nan), 0, 0}), Vector(a.rows, 0));
  EXPECT_EQ(subject->multiply({x, Vector(a.rows, 3), -0.0, 2}), Vector(a.rows, 6));
}

TEST_P(AnyOperands, InfAndNanInXReachOnlyRowsThatStoreTheColumn) {
  const auto subject = Subject::build(a, GetParam());
  for (const double special : {inf, nan}) {
    // Padding most likely points at the first column, the last, or a neighbour's.
    Operands operands = integer_operands(a);
    for (const std::int64_t column : Indices{0, 33, 1000 + 9 * 66, a.cols - 1}) {
      operands.x[column] = special;
    }
    EXPECT_TRUE(subject->is_exact(operands)) << special;
  }
}

TEST_P(AnyOperands, NanInEveryUnusedColumnReachesNoRow) {
  const auto holes = pattern(70, 150, [](std::int64_t row) { return run(row | 1, row % 4, 2); });
  Operands operands = integer_operands(holes);
  for (std::int64_t column = 0; column < holes.cols; column += 2) operands.x[column] = nan;
  EXPECT_TRUE(Subject::build(holes, GetParam())->is_exact(operands));
  EXPECT_TRUE(Subject::build(holes, GetParam().uncompressed())->is_exact(operands));
}

TEST_P(AnyOperands, InfAndNanInYStayInTheirRows) {
  Operands operands = integer_operands(a, 1, 2);
  operands.y[3] = operands.y[50] = nan;
  operands.y[20] = -inf;
  EXPECT_TRUE(Subject::build(a, GetParam())->is_exact(operands));
}

TEST_P(AnyOperands, StoredZeroStaysStored) {
  // Row 0 stores a zero, row 1 two entries that cancel, and row 2 nothing in column 1.
  const Csr<double> zeros{3, 2, {0, 1, 3, 4}, {1, 1, 1, 0}, {0, 5, -5, 7}};
  const auto subject = Subject::build(zeros, GetParam());
  EXPECT_EQ(subject->entries(), 3);
  EXPECT_TRUE(equal_rows(subject->multiply({{1, inf}, {0, 0, 0}}), {nan, nan, 7}));
}

TEST_P(AnyOperands, VectorsNeedOnlyTheirElementsAlignment) {
  const auto subject = Subject::build(a, GetParam());
  for (const std::size_t shift : {1, 2, 3}) {
    Operands operands = integer_operands(a, 1, 2);
    operands.x_guard += shift;
    operands.y_guard += 4 - shift;
    EXPECT_TRUE(subject->is_exact(operands)) << shift;
  }
}

TEST_P(AnyOperands, TinyRowsBesideHugeOnesMeetTheirOwnBound) {
  Csr<double> graded = with_real_values(a);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      graded.values[k] *= row % 2 == 0 ? 0x1p60 : 0x1p-60;
    }
  }
  Operands operands = real_operands(a);
  operands.beta = 0;
  EXPECT_TRUE(Subject::build(graded, GetParam())->is_within_bound(operands));
}

TEST_P(AnyOperands, UnderflowStaysWithinItsFloor) {
  const double smallest_normal =
      is_f32 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  Operands operands = real_operands(a);
  for (double& value : operands.x) value *= 16 * smallest_normal;
  for (double& value : operands.y) value *= smallest_normal;
  EXPECT_TRUE(Subject::build(with_real_values(a), GetParam())->is_within_bound(operands));
}

BITSPMV_RUN_IN_VARIANTS(AnyOperands);

}  // namespace
}  // namespace bitspmv::test
