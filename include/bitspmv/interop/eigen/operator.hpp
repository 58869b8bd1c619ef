// A Matrix as Eigen and Spectra see one. Include bitspmv/interop/eigen.hpp rather than this.
#pragma once

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

#include "bitspmv/error.hpp"
#include "bitspmv/interop/eigen/dense_view.hpp"
#include "bitspmv/interop/eigen/staging.hpp"
#include "bitspmv/matrix.hpp"

namespace bitspmv {

template <class T>
class EigenOperator;

namespace detail {

template <class T>
struct EigenProduct;
template <class T>
struct EigenDiagonals;

}  // namespace detail
}  // namespace bitspmv

// NOLINTBEGIN(readability-identifier-naming): Eigen and Spectra prescribe the names.

template <class T>
struct Eigen::internal::traits<bitspmv::EigenOperator<T>> : traits<SparseMatrix<T>> {
  // Without NestByRefBit, an expression keeps its own copy of a temporary such as `a.adjoint()`.
  enum { Flags = 0 };
};

namespace bitspmv {

/// Multiplies Eigen's host vectors by a matrix on either device. It refers to the matrix, which
/// must stay where it is for as long as the operator is used. Copies are cheap.
template <class T>
class EigenOperator : public Eigen::EigenBase<EigenOperator<T>> {
 public:
  using Scalar = T;
  using RealScalar = Real<T>;
  using StorageIndex = int;
  enum {
    ColsAtCompileTime = Eigen::Dynamic,
    MaxColsAtCompileTime = Eigen::Dynamic,
    IsRowMajor = 0
  };

  explicit EigenOperator(const Matrix<T>& matrix) : matrix_(&matrix) {
    if (matrix.device() == Device::cuda) staging_ = std::make_shared<detail::Staging<T>>(matrix);
  }
  explicit EigenOperator(const Matrix<T>&&) = delete;

  [[nodiscard]] Eigen::Index rows() const {
    return op_ == Op::none ? matrix_->rows() : matrix_->cols();
  }
  [[nodiscard]] Eigen::Index cols() const {
    return op_ == Op::none ? matrix_->cols() : matrix_->rows();
  }

  /// Its products need what `Op::adjoint` needs: a transposed plan, or atomic accumulation.
  [[nodiscard]] EigenOperator adjoint() const {
    EigenOperator other = *this;
    other.op_ = op_ == Op::none ? Op::adjoint : Op::none;
    return other;
  }

  [[nodiscard]] EigenOperator transpose() const requires std::is_floating_point_v<T> {
    return adjoint();
  }

  /// An expression for the product with a vector or a dense matrix. For speed, give the matrix
  /// scratch for that many columns: `BuildOptions::vectors` or `prepare_vectors`.
  template <class Dense>
  Eigen::Product<EigenOperator, Dense, Eigen::AliasFreeProduct> operator*(
      const Eigen::MatrixBase<Dense>& x) const {
    if (x.rows() != cols()) {
      throw Error("x has " + std::to_string(x.rows()) + " rows, but the operator has " +
                  std::to_string(cols()) + " columns");
    }
    return {*this, x.derived()};
  }

  /// y ← A·x, for Spectra.
  void perform_op(const T* x, T* y) const {
    multiply(T{1}, {cols(), 1, {x, static_cast<std::size_t>(cols())}}, T{0},
             {rows(), 1, {y, static_cast<std::size_t>(rows())}});
  }

 private:
  friend struct detail::EigenProduct<T>;
  friend struct detail::EigenDiagonals<T>;

  void multiply(T alpha, DenseView<const T> x, T beta, DenseView<T> y) const {
    if (staging_) {
      staging_->multiply(*matrix_, op_, alpha, x, beta, y);
    } else {
      detail::multiply_columns(*matrix_, x, y, {.op = op_, .alpha = alpha, .beta = beta});
    }
  }

  const Matrix<T>* matrix_;
  Op op_ = Op::none;
  std::shared_ptr<detail::Staging<T>> staging_;  ///< null on the CPU
};

/// The four ways in which Eigen evaluates a product.
template <class T>
struct detail::EigenProduct {
  template <class Y, class X>
  static void evalTo(Y& y, const EigenOperator<T>& a, const X& x) {
    multiply(T{1}, a, x, T{0}, y);
  }
  template <class Y, class X>
  static void addTo(Y& y, const EigenOperator<T>& a, const X& x) {
    multiply(T{1}, a, x, T{1}, y);
  }
  template <class Y, class X>
  static void subTo(Y& y, const EigenOperator<T>& a, const X& x) {
    multiply(T{-1}, a, x, T{1}, y);
  }
  template <class Y, class X>
  static void scaleAndAddTo(Y& y, const EigenOperator<T>& a, const X& x, const T& alpha) {
    multiply(alpha, a, x, T{1}, y);
  }

 private:
  template <class Dense>
  using Copy = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic,
                             Dense::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor>;

  template <class X, class Y>
  static void multiply(T alpha, const EigenOperator<T>& a, const X& x, T beta, Y& y) {
    if (y.rows() != a.rows() || y.cols() != x.cols()) {
      throw Error("the destination does not have the product's shape");
    }
    const bool allows_gaps = !a.staging_;
    Copy<X> x_copy;
    std::optional<DenseView<const T>> input = view_in_place<const T>(x, allows_gaps);
    if (!input) {
      x_copy.noalias() = x;
      input = view_in_place<const T>(x_copy, false);
    }
    if (const std::optional<DenseView<T>> output = view_in_place<T>(y, allows_gaps)) {
      a.multiply(alpha, *input, beta, *output);
      return;
    }
    Copy<Y> y_copy(y.rows(), y.cols());
    if (beta != T{0}) y_copy = y;
    a.multiply(alpha, *input, beta, *view_in_place<T>(y_copy, false));
    y = y_copy;
  }
};

}  // namespace bitspmv

namespace Eigen::internal {

template <class T, class Dense, int Kind>
struct generic_product_impl<bitspmv::EigenOperator<T>, Dense, SparseShape, DenseShape, Kind>
    : bitspmv::detail::EigenProduct<T> {};

// `x = a * x` must go through a temporary. DefaultProduct would see to that, but would also rewrite
// `s * (a * x)` as `(s * a) * x`, which only Eigen's own matrices support.
template <class T, class Dense>
struct evaluator_assume_aliasing<Product<bitspmv::EigenOperator<T>, Dense, AliasFreeProduct>> {
  static constexpr bool value = true;
};

// How a solver holds its operator. Eigen's own keeps a pointer, which `compute(a.adjoint())` would
// leave dangling.
template <class T>
class generic_matrix_wrapper<bitspmv::EigenOperator<T>, true> {
 public:
  using ActualMatrixType = bitspmv::EigenOperator<T>;
  template <int UpLo>
  struct ConstSelfAdjointViewReturnType {
    using Type = ActualMatrixType;
  };
  enum { MatrixFree = 1 };

  generic_matrix_wrapper() = default;
  explicit generic_matrix_wrapper(const ActualMatrixType& a) : operator_(a) {}

  [[nodiscard]] const ActualMatrixType& matrix() const { return operator_.value(); }
  void grab(const ActualMatrixType& a) { operator_ = a; }

 private:
  std::optional<ActualMatrixType> operator_;
};

}  // namespace Eigen::internal

// NOLINTEND(readability-identifier-naming)
