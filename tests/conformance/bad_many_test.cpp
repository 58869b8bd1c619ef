// Promise 7 for products with several vectors, and for `relax`.
#include <limits>

#include "bitspmv/bitspmv.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

class BadMany : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(memory.read(), contents) << "a refused product wrote"; }

  [[nodiscard]] std::span<double> from(std::size_t first, std::size_t count = std::dynamic_extent) {
    return memory.span().subspan(first, count);
  }
  [[nodiscard]] testing::AssertionResult refuses(
      std::string_view cause, DenseView<const double> given_x, DenseView<double> given_y,
      const MultiplyOptions<double>& options = {}) const {
    return throws(cause, [&] { wide.multiply_many(given_x, given_y, options); });
  }

  Matrix<double> wide{dense(2, 3).view(), {.device = device()}};
  const Matrix<double> square{dense(2, 2).view(), {.device = device()}};
  const Vector contents = small_integers(40, 1);
  GuardedVector<double> memory{contents};
  const DenseView<double> x{3, 2, from(0, 6)};
  const DenseView<double> y{2, 2, from(20, 4)};
};

TEST_F(BadMany, Shapes) {
  EXPECT_TRUE(refuses("X has 2 rows, but the matrix has 3 columns", {2, 2, x.values}, y));
  EXPECT_TRUE(refuses("Y has 1 rows, but the matrix has 2 rows", x, {1, 2, y.values}));
  EXPECT_TRUE(refuses("X has 3 rows, but the matrix has 2 rows", x, y, {.op = Op::transpose}));
  EXPECT_TRUE(refuses("X has 2 columns, but Y has 1", x, {2, 1, y.values}));
  EXPECT_TRUE(refuses("X has -1 columns", {3, -1, x.values}, y));
  EXPECT_TRUE(
      refuses("Y's order has the unknown value 2", x, {2, 2, y.values, static_cast<Order>(2)}));
  EXPECT_TRUE(refuses("needs the transposed plan", y, x, {.op = Op::transpose}));
}

TEST_F(BadMany, StridesAndSizes) {
  EXPECT_TRUE(refuses("X's stride is 1, but must be 0 or at least 2",
                      {3, 2, x.values, Order::row_major, 1}, y));
  EXPECT_TRUE(refuses("the length of a column", {3, 2, x.values, Order::column_major, 2}, y));
  EXPECT_TRUE(refuses("Y's stride is -2", x, {2, 2, y.values, Order::row_major, -2}));
  EXPECT_TRUE(refuses("X has 5 elements, too few", {3, 2, from(0, 5)}, y));
  EXPECT_TRUE(refuses("Y has 4 elements, too few", x, {2, 2, y.values, Order::row_major, 3}));
  constexpr std::int64_t huge = std::numeric_limits<std::int64_t>::max();
  EXPECT_TRUE(refuses("X has 6 elements, too few", {3, 2, x.values, Order::row_major, huge}, y));
}

TEST_F(BadMany, Overlaps) {
  const DenseView<double> left{3, 2, from(0), Order::row_major, 4};
  EXPECT_TRUE(refuses("X and Y overlap", x, {2, 2, from(5)}));
  EXPECT_TRUE(refuses("X and Y overlap", {3, 2, from(23)}, y));
  EXPECT_TRUE(refuses("X and Y overlap", left, {2, 2, from(1), Order::row_major, 4}));
  EXPECT_TRUE(refuses("X and Y overlap", left, {2, 2, from(3), Order::row_major, 4}));
  EXPECT_TRUE(refuses("X and Y overlap", left, {2, 2, from(2), Order::row_major, 5}));
  EXPECT_TRUE(refuses("beta and Y overlap", x, y, {.beta = on_device(&y.values[3])}));
}

TEST_F(BadMany, NoVectorsIsNoFault) {
  EXPECT_NO_THROW(wide.multiply_many({3, 0}, {2, 0}));
  EXPECT_NO_THROW(wide.multiply_many({3, 0, {}, Order::column_major, 7}, {2, 0, y.values}));
}

TEST_F(BadMany, NegativeWidthOfScratch) {
  EXPECT_TRUE(throws("vectors is -1", [&] { wide.prepare_vectors(-1); }));
  EXPECT_TRUE(
      throws("vectors is -1", [&] { Matrix<double>(dense(1, 1).view(), {.vectors = -1}); }));
}

TEST_F(BadMany, Relax) {
  const auto refuses_to_relax = [&](std::string_view cause, const RelaxOptions<double>& options) {
    return throws(cause, [&] { square.relax(from(0, 2), from(2, 2), options); });
  };
  EXPECT_TRUE(throws("relax needs a square matrix", [&] { wide.relax(from(0, 3), from(3, 2)); }));
  EXPECT_TRUE(throws("x and y overlap", [&] { square.relax(from(0, 2), from(0, 2)); }));
  EXPECT_TRUE(refuses_to_relax("b has 3 elements", {.b = from(4, 3)}));
  EXPECT_TRUE(refuses_to_relax("b and y overlap", {.b = from(3, 2)}));
  EXPECT_TRUE(refuses_to_relax("scale has 1 elements", {.scale = from(4, 1)}));
  EXPECT_TRUE(refuses_to_relax("scale and y overlap", {.scale = from(2, 2)}));
  EXPECT_TRUE(refuses_to_relax("gamma and y overlap", {.gamma = on_device(from(3).data())}));
}

TEST(ColumnsOfOneArray, MayBeXAndY) {
  const Csr<double> swap{2, 2, {0, 1, 2}, {1, 0}, {2, 3}};
  GuardedVector<double> array(Vector{1, 2, nan, nan, 3, 4, nan, nan});
  Matrix<double>(swap.view(), {.device = device()})
      .multiply_many({2, 2, array.span(), Order::row_major, 4},
                     {2, 2, array.span().subspan(2), Order::row_major, 4});
  EXPECT_EQ(array.read(), (Vector{1, 2, 6, 8, 3, 4, 3, 6}));
}

}  // namespace
}  // namespace bitspmv::test
