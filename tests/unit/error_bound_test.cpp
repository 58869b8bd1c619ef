// Every other test trusts this judge, so it is checked on cases worked out in advance.
#include "validation/error_bound.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <sstream>
#include <vector>

namespace bitspmv::validation {
namespace {

using Vector = std::vector<double>;

constexpr double u = 0x1p-53;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double inf = std::numeric_limits<double>::infinity();

class ErrorBound : public testing::Test {
 protected:
  // A large row that cancels, an empty row and a tiny row.
  const Csr<double> a{3, 2, {0, 2, 2, 3}, {1, 0, 1}, {3, -4, 0x1p-100}};
  const Vector x{1, 2};
  const Vector exact{2, 0, 0x1p-99};
  const Reference<double> reference{a.view(), x};
};

TEST_F(ErrorBound, FollowsTheFormula) {
  const Reference<double> scaled(a.view(), x, Vector{5, -7, 0}, -2, 3);
  EXPECT_EQ(scaled.value(0), 11);
  EXPECT_EQ(scaled.value(1), -21);
  EXPECT_NEAR(scaled.bound(0) / u, 4 * (2 * 10 + 15), 0.1);
  EXPECT_NEAR(scaled.bound(1) / u, 2 * 21, 0.1);
}

TEST_F(ErrorBound, JudgesEachRowOnItsOwnScale) {
  EXPECT_FALSE(reference.first_mismatch(Vector{2 + 32 * u, 0, 0x1p-99}));
  EXPECT_EQ(reference.first_mismatch(Vector{2 + 48 * u, 1, 0x1p-99}).value().row, 0);
  EXPECT_FALSE(reference.first_mismatch(Vector{2 + 48 * u, 0, 0x1p-99}, 2));
  EXPECT_EQ(reference.first_mismatch(Vector{2, 1e-300, 0x1p-99}).value().row, 1);
  EXPECT_EQ(reference.first_mismatch(Vector{2, 0, 0}).value().row, 2);
}

TEST_F(ErrorBound, GivesPeersTwiceTheBound) {
  const Vector high{2 + 32 * u, 0, 0x1p-99};
  EXPECT_FALSE(reference.first_disagreement(high, Vector{2 - 32 * u, 0, 0x1p-99}));
  EXPECT_TRUE(reference.first_disagreement(high, Vector{2 - 64 * u, 0, 0x1p-99}));
}

TEST_F(ErrorBound, NeverPassesNanOrInf) {
  for (const double bad : {nan, inf}) {
    const Vector y{2, bad, 0x1p-99};
    EXPECT_TRUE(reference.first_mismatch(y, inf));
    EXPECT_TRUE(reference.first_disagreement(y, y));
    EXPECT_TRUE(reference.first_disagreement(exact, y));
  }
}

TEST_F(ErrorBound, ZeroScalarsHideTheirOperands) {
  const Vector y{1, 2, 3};
  EXPECT_FALSE(Reference<double>(a.view(), x, Vector(3, nan), 1, 0).first_mismatch(exact));
  EXPECT_FALSE(Reference<double>(a.view(), Vector(2, nan), y, 0, 1).first_mismatch(y));
}

TEST_F(ErrorBound, RefusesVectorsOfTheWrongSize) {
  EXPECT_THROW(Reference<double>(a.view(), exact), Error);
  EXPECT_THROW(Reference<double>(a.view(), x, {}, 1, 1), Error);
  EXPECT_THROW((void)reference.first_mismatch(x), Error);
  EXPECT_THROW((void)reference.first_disagreement(exact, x), Error);
}

TEST_F(ErrorBound, SumsInHigherPrecisionFromEitherBase) {
  const std::vector<int> offsets{1, 4};
  const std::vector<int> columns{1, 1, 1};
  const std::vector<float> values{0x1p30F, 1, -0x1p30F};
  const CsrView<float, int> row{1, 1, offsets, columns, values, 1};
  EXPECT_EQ(Reference<float>(row, std::vector<float>{3}).value(0), 3);
}

TEST_F(ErrorBound, DescribesAMismatch) {
  std::ostringstream text;
  text << Mismatch{.row = 7, .actual = 1.5, .expected = 2, .allowed = 0.12345};
  EXPECT_EQ(text.str(), "y[7] is 1.5, expected 2 within 0.123");
}

}  // namespace
}  // namespace bitspmv::validation
