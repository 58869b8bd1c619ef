#include "bench/baselines/eigen.hpp"

#include <Eigen/SparseCore>

namespace bitspmv::bench {
namespace {

template <class T>
auto mapped(const EigenCsr<T>& a) {
  return Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor, std::int32_t>>(
      a.rows, a.cols, a.offsets[a.rows], a.offsets, a.columns, a.values);
}

/// `output` ← α·P + β·`output`, where `multiply_into` writes the product P.
template <class Dense, class T, class MultiplyInto>
void scale_and_add(const MultiplyInto& multiply_into, T alpha, T beta, Eigen::Map<Dense> output) {
  if (alpha == T{1} && beta == T{0}) {
    multiply_into(output);
    return;
  }
  Dense product(output.rows(), output.cols());
  multiply_into(Eigen::Map<Dense>(product.data(), product.rows(), product.cols()));
  if (beta == T{0}) {
    output = alpha * product;
  } else {
    output = alpha * product + beta * output;
  }
}

template <int Storage, class T>
void multiply_many(const EigenManyProduct<T>& many, T alpha, T beta) {
  using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Storage>;
  const auto matrix = mapped(many.a);
  const Eigen::Map<const Dense> input(many.x, many.a.cols, many.vectors);
  const auto multiply_into = [&](Eigen::Map<Dense> product) { product.noalias() = matrix * input; };
  scale_and_add(multiply_into, alpha, beta, Eigen::Map<Dense>(many.y, many.a.rows, many.vectors));
}

}  // namespace

template <class T>
void EigenProduct<T>::operator()(T alpha, T beta) const {
  using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
  const auto matrix = mapped(a);
  const Eigen::Map<const Vector> input(x, op == Op::none ? a.cols : a.rows);
  const auto multiply_into = [&](Eigen::Map<Vector> product) {
    if (op == Op::none) {
      product.noalias() = matrix * input;
    } else if (op == Op::transpose) {
      product.noalias() = matrix.transpose() * input;
    } else {
      product.noalias() = matrix.adjoint() * input;
    }
  };
  Eigen::setNbThreads(threads);
  scale_and_add(multiply_into, alpha, beta,
                Eigen::Map<Vector>(y, op == Op::none ? a.rows : a.cols));
}

template <class T>
void EigenManyProduct<T>::operator()(T alpha, T beta) const {
  Eigen::setNbThreads(threads);
  if (order == Order::row_major) {
    multiply_many<Eigen::RowMajor>(*this, alpha, beta);
  } else {
    multiply_many<Eigen::ColMajor>(*this, alpha, beta);
  }
}

template struct EigenProduct<float>;
template struct EigenProduct<double>;
template struct EigenProduct<std::complex<float>>;
template struct EigenProduct<std::complex<double>>;
template struct EigenManyProduct<float>;
template struct EigenManyProduct<double>;
template struct EigenManyProduct<std::complex<float>>;
template struct EigenManyProduct<std::complex<double>>;

const char* eigen_description() {
  return EIGEN_MAKESTRING(EIGEN_WORLD_VERSION) "." EIGEN_MAKESTRING(
      EIGEN_MAJOR_VERSION) "." EIGEN_MAKESTRING(EIGEN_MINOR_VERSION) " (" BITSPMV_EIGEN_FLAGS ")";
}

}  // namespace bitspmv::bench
