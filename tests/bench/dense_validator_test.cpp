// The judge of --vectors; run_test.cpp runs the whole.
#include "bench/many/dense_validator.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "bitspmv/error.hpp"
#include "matrices/generators.hpp"

namespace bitspmv::bench {
namespace {

/// Eigen's product with three of five vectors, for the tests to spoil.
class DenseValidation : public testing::TestWithParam<Order> {
 protected:
  static constexpr int vectors = 3;

  const Csr<double> a = generators::generate("wide:50,random");
  const std::vector<std::int32_t> offsets{a.offsets.begin(), a.offsets.end()};
  const std::unique_ptr<Testbed> testbed = make_cpu_testbed(1);
  const DenseValidator<double> validator{a, 5, *testbed};
  const DenseOperands<double> operands = validator.operands(vectors, GetParam());
  const Multiply right =
      testbed
          ->many_baselines(ManyProduct<double>{
              {a.rows, a.cols, offsets, a.columns, a.values}, operands.x, operands.y})
          .ready.at(0)
          .multiply;

  double& y(std::int64_t row, std::int64_t col) const {
    return operands.y
        .values[GetParam() == Order::row_major ? row * vectors + col : col * a.rows + row];
  }
  std::string fault_in(const Multiply& multiply) const {
    return validator.fault_in(multiply, operands).value_or("");
  }
};

TEST_P(DenseValidation, PassesARightProductAndNamesASmallError) {
  EXPECT_EQ(fault_in(right), "");
  const std::string fault = fault_in([&](Number alpha, Number beta) {
    right(alpha, beta);
    y(7, 1) += 1e-12;
  });
  EXPECT_TRUE(fault.starts_with("in column 1 of y = A x, y[7] is")) << fault;
}

TEST_P(DenseValidation, FindsSwappedColumnsAndIgnoredScalars) {
  const Multiply swaps = [&](Number alpha, Number beta) {
    right(alpha, beta);
    std::swap(y(0, 0), y(0, 2));
  };
  EXPECT_NE(fault_in(swaps), "");
  EXPECT_NE(fault_in([&](Number, Number beta) { right(1, beta); }), "");
  EXPECT_NE(fault_in([&](Number alpha, Number) { right(alpha, 0); }), "");
}

TEST_P(DenseValidation, OnlyAPeerMayMultiplyTheOldYByZero) {
  const Multiply reads_y = [&](Number alpha, Number beta) {
    const double old = y(3, 2);
    right(alpha, beta);
    y(3, 2) += 0 * old;
  };
  EXPECT_NE(fault_in(reads_y), "");
  EXPECT_FALSE(validator.fault_in_peer(reads_y, operands));
  EXPECT_TRUE(validator.fault_in_peer([](Number, Number) {}, operands));
}

INSTANTIATE_TEST_SUITE_P(Orders, DenseValidation,
                         testing::Values(Order::row_major, Order::column_major));

TEST(DenseValidator, RefusesAMatrixWithInf) {
  const Csr<float> a{2, 1, {0, 0, 1}, {0}, {HUGE_VALF}};
  EXPECT_THROW(DenseValidator<float>(a, 2, *make_cpu_testbed(1)), Error);
}

}  // namespace
}  // namespace bitspmv::bench
