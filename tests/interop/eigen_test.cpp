#include "bitspmv/interop/eigen.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <thread>
#include <type_traits>
#include <vector>

#include "tests/support/backend.hpp"
#include "tests/support/errors.hpp"

namespace bitspmv::test {
namespace {

using Complex = std::complex<double>;
using Eigen::MatrixXcd;
using Eigen::MatrixXd;
using Eigen::VectorXcd;
using Eigen::VectorXd;
template <class T>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
template <class T>
using Sparse = Eigen::SparseMatrix<T>;

BuildOptions on_backend() { return {.device = device(), .transpose = true, .vectors = 4}; }

/// Small integers in an uneven pattern, around a dominant diagonal that varies widely.
template <class T>
Dense<T> sample(int rows, int cols) {
  Dense<T> a = Dense<T>::Zero(rows, cols);
  for (int i = 0; i < rows; ++i) {
    for (const int j : {(i + 1) % cols, (5 * i + 2) % cols}) {
      a(i, j) = 1 + (i + j) % 3;
      if constexpr (!std::is_floating_point_v<T>) a(i, j) += T(0, 1 + i % 2);
    }
    if (i < cols) a(i, i) += 20 + 7 * i * i;
  }
  return a;
}

/// Uncompressed, as `insert` leaves it.
template <class Result, class T>
Result sparse_from(const Dense<T>& dense) {
  Result a(dense.rows(), dense.cols());
  for (int i = 0; i < dense.rows(); ++i) {
    for (int j = 0; j < dense.cols(); ++j) {
      if (dense(i, j) != T{0}) a.insert(i, j) = dense(i, j);
    }
  }
  return a;
}

template <class T>
Dense<T> dense_from(const Matrix<T>& a) {
  const Csr<T> csr = a.to_csr();
  Dense<T> dense = Dense<T>::Zero(csr.rows, csr.cols);
  for (std::int64_t i = 0; i < csr.rows; ++i) {
    for (auto k = csr.offsets[i]; k < csr.offsets[i + 1]; ++k) {
      dense(i, csr.columns[k]) = csr.values[k];
    }
  }
  return dense;
}

template <class T>
Matrix<T> matrix_from(const Dense<T>& dense) {
  return from_eigen(sparse_from<Sparse<T>>(dense), on_backend());
}

template <class T>
testing::AssertionResult same(const Dense<T>& found, const std::type_identity_t<Dense<T>>& wanted) {
  if (found.rows() == wanted.rows() && found.cols() == wanted.cols() && found == wanted) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "found\n" << found << "\nfor\n" << wanted;
}

template <class Source, class T>
testing::AssertionResult builds(const Source& source, const Dense<T>& wanted) {
  return same(dense_from(from_eigen(source, on_backend())), wanted);
}

template <class Source>
void expect_builds_compressed_or_not() {
  const auto dense = sample<typename Source::Scalar>(5, 7);
  auto a = sparse_from<Source>(dense);
  ASSERT_FALSE(a.isCompressed());
  EXPECT_TRUE(builds(a, dense));
  a.makeCompressed();
  EXPECT_TRUE(builds(a, dense));
}

TEST(FromEigen, EitherOrderAndAnyIndexType) {
  expect_builds_compressed_or_not<Sparse<double>>();
  expect_builds_compressed_or_not<Sparse<Complex>>();
  expect_builds_compressed_or_not<Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t>>();
  expect_builds_compressed_or_not<Eigen::SparseMatrix<double, Eigen::ColMajor, std::int16_t>>();
}

TEST(FromEigen, ViewsAndExpressions) {
  const MatrixXd dense = sample<double>(5, 7);
  auto a = sparse_from<Sparse<double>>(dense);
  EXPECT_TRUE(builds(Eigen::Ref<const Sparse<double>>(a), dense));
  a.makeCompressed();
  const Eigen::Map<const Sparse<double>> map(5, 7, a.nonZeros(), a.outerIndexPtr(),
                                             a.innerIndexPtr(), a.valuePtr());
  EXPECT_TRUE(builds(map, dense));
  EXPECT_TRUE(builds(Eigen::Ref<const Sparse<double>>(a), dense));
  EXPECT_TRUE(builds(a.transpose(), MatrixXd(dense.transpose())));
  EXPECT_TRUE(builds(a.middleCols(0, 3), MatrixXd(dense.middleCols(0, 3))));
  EXPECT_TRUE(builds(a.middleCols(2, 3), MatrixXd(dense.middleCols(2, 3))));
  EXPECT_TRUE(builds(a + a, MatrixXd(2 * dense)));
  EXPECT_TRUE(builds(Sparse<double>(0, 0), MatrixXd(0, 0)));
  EXPECT_TRUE(builds(Sparse<double>(2, 3), MatrixXd(MatrixXd::Zero(2, 3))));
}

TEST(FromEigen, SelfadjointViewIgnoresTheOtherTriangle) {
  const MatrixXcd dense = sample<Complex>(7, 7);
  const auto a = sparse_from<Sparse<Complex>>(dense);
  EXPECT_TRUE(
      builds(a.selfadjointView<Eigen::Lower>(), MatrixXcd(dense.selfadjointView<Eigen::Lower>())));
  const MatrixXd real = sample<double>(7, 7);
  EXPECT_TRUE(builds(sparse_from<Sparse<double>>(real).selfadjointView<Eigen::Upper>(),
                     MatrixXd(real.selfadjointView<Eigen::Upper>())));
}

TEST(FromEigen, FloatValuesWithDoubleVectors) {
  const Matrix<double> a =
      from_eigen<double>(sparse_from<Sparse<float>>(sample<float>(5, 7)), on_backend());
  EXPECT_TRUE(same(dense_from(a), sample<double>(5, 7)));
}

TEST(FromEigen, NewValuesComeInEigensOrder) {
  const MatrixXd dense = sample<double>(5, 7);
  auto sparse = sparse_from<Sparse<double>>(dense);
  Matrix<double> a = from_eigen(sparse, {.device = device(), .updatable = true});
  sparse.makeCompressed();
  sparse *= 3;
  a.update_values(std::span<const double>(sparse.valuePtr(), sparse.nonZeros()));
  EXPECT_TRUE(same(dense_from(a), 3 * dense));
}

class Products : public testing::Test {
 public:
  const MatrixXd dense = sample<double>(6, 9);
  const Matrix<double> matrix = matrix_from(dense);
  const EigenOperator<double> a{matrix};
  const VectorXd x = VectorXd::LinSpaced(9, 1, 9);
  const VectorXd ax = dense.lazyProduct(x);
};

TEST_F(Products, InExpressions) {
  VectorXd y = a * x;
  EXPECT_TRUE(same<double>(y, ax));
  y.noalias() += a * (x + x);
  EXPECT_TRUE(same<double>(y, 3 * ax));
  y.noalias() -= a * x;
  EXPECT_TRUE(same<double>(y, 2 * ax));
  y = y - 5 * (a * x);
  EXPECT_TRUE(same<double>(y, -3 * ax));
}

TEST_F(Products, MayOverwriteTheirOperand) {
  VectorXd v = x;
  v = a * v;
  EXPECT_TRUE(same<double>(v, ax));
}

TEST_F(Products, TakeSeveralColumnsInEitherOrder) {
  const MatrixXd columns = sample<double>(12, 3);
  const MatrixXd wanted = dense.lazyProduct(columns.topRows(9));
  MatrixXd y = MatrixXd::Zero(8, 3);
  y.topRows(6).noalias() = a * columns.topRows(9);
  EXPECT_TRUE(same<double>(y.topRows(6), wanted));
  EXPECT_TRUE(y.bottomRows(2).isZero(0));

  RowMajor by_rows = wanted;
  by_rows.noalias() += a * RowMajor(columns.topRows(9));
  EXPECT_TRUE(same<double>(by_rows, 2 * wanted));
}

TEST_F(Products, TakeBlocksTransposesAndOtherStrides) {
  const MatrixXd columns = sample<double>(9, 5);
  const MatrixXd wanted = dense.lazyProduct(columns);
  RowMajor both = RowMajor::Ones(9, 11);
  both.leftCols(5) = columns;
  both.topRightCorner(6, 5).noalias() -= a * both.leftCols(5);
  EXPECT_TRUE(same<double>(both.topRightCorner(6, 5), MatrixXd::Ones(6, 5) - wanted));
  EXPECT_TRUE(both.col(5).isOnes(0) && both.bottomRightCorner(3, 5).isOnes(0));

  const MatrixXd rows = columns.transpose();
  EXPECT_TRUE(same<double>(a * rows.transpose(), wanted));
  EXPECT_TRUE(same<double>(a * both.col(2), wanted.col(2)));
  EXPECT_TRUE(same<double>(a * columns.leftCols(0), MatrixXd(6, 0)));
  EXPECT_TRUE(same<double>(a.transpose() * wanted, dense.transpose().lazyProduct(wanted)));

  MatrixXcd tall = MatrixXcd::Zero(11, 5);
  tall.topRows(9).real() = columns;
  EXPECT_TRUE(same<double>(a * tall.topRows(9).real(), wanted));

  MatrixXd spread = MatrixXd::Ones(12, 5);
  const auto even_rows = Eigen::seqN(0, 6, 2);
  spread(even_rows, Eigen::all).noalias() += a * (2 * columns);
  EXPECT_TRUE(same<double>(spread(even_rows, Eigen::all), MatrixXd::Ones(6, 5) + 2 * wanted));
  EXPECT_TRUE(spread.row(1).isOnes(0));
}

TEST(Operands, AreUsedInPlaceWhereAViewCanDescribeThem) {
  const auto place_of = [](const auto& operand, bool allows_gaps = true) {
    const auto view = detail::view_in_place<const double>(operand, allows_gaps);
    return view ? view->values.data() : nullptr;
  };
  const MatrixXd by_columns(5, 4);
  const RowMajor by_rows(5, 4);
  EXPECT_EQ(place_of(by_columns.block(1, 1, 3, 2)), &by_columns(1, 1));
  EXPECT_EQ(place_of(by_rows.block(1, 1, 3, 2)), &by_rows(1, 1));
  EXPECT_EQ(place_of(by_columns.transpose(), false), by_columns.data());
  EXPECT_EQ(place_of(by_rows.leftCols(2), false), nullptr);
  using Repeated = Eigen::Map<const MatrixXd, 0, Eigen::OuterStride<>>;
  EXPECT_EQ(place_of(Repeated(by_columns.data(), 5, 4, Eigen::OuterStride<>(1))), nullptr);
}

TEST_F(Products, RefuseAWrongSize) {
  EXPECT_TRUE(throws("x has 6 rows, but the operator has 9", [&] { VectorXd y = a * ax; }));
}

TEST_F(Products, RunFromSeveralThreads) {
  const auto multiply_often = [&](double scale) {
    const VectorXd scaled = scale * x;
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(same<double>(VectorXd(a * scaled), scale * ax));
  };
  const std::jthread other(multiply_often, 2);
  multiply_often(3);
}

TEST(Adjoint, ConjugatesAndOutlivesItsTemporary) {
  const MatrixXcd dense = sample<Complex>(6, 9);
  const Matrix<Complex> matrix = matrix_from(dense);
  const EigenOperator a(matrix);
  const VectorXcd x = sample<Complex>(6, 1);
  const auto product = a.adjoint() * x;
  const VectorXcd y = product;
  EXPECT_TRUE(same<Complex>(y, dense.adjoint().lazyProduct(x)));
  EXPECT_TRUE(same<Complex>(VectorXcd(a.adjoint().adjoint() * y), dense.lazyProduct(y)));
  const MatrixXcd rows = sample<Complex>(3, 6);
  EXPECT_TRUE(same<Complex>(a.adjoint() * rows.adjoint(), rows.lazyProduct(dense).adjoint()));
}

template <class Preconditioner>
void expect_as_on_eigens_own(const EigenOperator<Complex>& a, const MatrixXcd& dense) {
  const VectorXcd ones = VectorXcd::Ones(dense.cols());
  const VectorXcd found = Preconditioner(a).solve(ones);
  const VectorXcd wanted = Preconditioner(sparse_from<Sparse<Complex>>(dense)).solve(ones);
  EXPECT_LT((found - wanted).cwiseQuotient(wanted).norm(), 1e-14);
}

TEST(Solver, KeepsItsOwnCopyOfTheOperator) {
  using Operator = EigenOperator<double>;
  const Matrix<double> twice = matrix_from<double>(2 * MatrixXd::Identity(3, 3));
  const Matrix<double> four_times = matrix_from<double>(4 * MatrixXd::Identity(3, 3));
  const VectorXd b = VectorXd::Constant(3, 8);

  Operator a(twice);
  Eigen::ConjugateGradient<Operator, Eigen::Lower | Eigen::Upper> cg(a);
  a = Operator(four_times);
  EXPECT_EQ(VectorXd(cg.solve(b)), b / 2);
  cg.compute(a);
  a = Operator(twice);
  EXPECT_EQ(VectorXd(cg.solve(b)), b / 4);

  cg.compute(a.adjoint());
  EXPECT_EQ(VectorXd(cg.solve(b)), b / 2);
  cg.compute(Operator(four_times));
  EXPECT_EQ(VectorXd(cg.solve(b)), b / 4);
}

TEST(Preconditioners, MatchEigensOwnWithGapsAndAdjoints) {
  MatrixXcd dense = sample<Complex>(6, 9);
  dense(1, 1) = {3, 4};
  dense.col(2).setZero();
  const Matrix<Complex> matrix = matrix_from(dense);
  const EigenOperator a(matrix);
  using Jacobi = Eigen::DiagonalPreconditioner<Complex>;
  using ColumnNorms = Eigen::LeastSquareDiagonalPreconditioner<Complex>;
  expect_as_on_eigens_own<Jacobi>(a, dense);
  expect_as_on_eigens_own<Jacobi>(a.adjoint(), dense.adjoint());
  expect_as_on_eigens_own<ColumnNorms>(a, dense);
  expect_as_on_eigens_own<ColumnNorms>(a.adjoint(), dense.adjoint());
}

/// Without their preconditioners, the solvers take several times `max_iterations` here.
template <class Solver>
void expect_solves(const Dense<typename Solver::Scalar>& dense, int max_iterations) {
  using Vector = Eigen::Matrix<typename Solver::Scalar, Eigen::Dynamic, 1>;
  const auto matrix = matrix_from(dense);
  const EigenOperator a(matrix);
  const Vector wanted = Vector::LinSpaced(dense.cols(), 1, 2);
  const Vector b = dense.lazyProduct(wanted);
  Solver solver(a);
  solver.setTolerance(1e-12).setMaxIterations(max_iterations);
  const Vector x = solver.solve(b);
  EXPECT_EQ(solver.info(), Eigen::Success);
  EXPECT_LT((x - wanted).norm(), 1e-6);
}

template <class T>
class Solvers : public testing::Test {};
using Types = testing::Types<double, Complex>;
TYPED_TEST_SUITE(Solvers, Types);

TYPED_TEST(Solvers, ConjugateGradient) {
  using Solver = Eigen::ConjugateGradient<EigenOperator<TypeParam>, Eigen::Lower | Eigen::Upper>;
  const Dense<TypeParam> half = sample<TypeParam>(40, 40);
  expect_solves<Solver>(half + half.adjoint(), 12);
}

TYPED_TEST(Solvers, BiCGSTAB) {
  expect_solves<Eigen::BiCGSTAB<EigenOperator<TypeParam>>>(sample<TypeParam>(40, 40), 8);
}

TYPED_TEST(Solvers, LeastSquaresConjugateGradient) {
  using Solver = Eigen::LeastSquaresConjugateGradient<EigenOperator<TypeParam>>;
  expect_solves<Solver>(sample<TypeParam>(50, 40), 15);
}

}  // namespace
}  // namespace bitspmv::test
