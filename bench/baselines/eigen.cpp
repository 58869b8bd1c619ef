#include "bench/baselines/eigen.hpp"

#include <Eigen/SparseCore>

namespace bitspmv::bench {

template <class T>
void EigenProduct<T>::operator()(T alpha, T beta) const {
  using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
  const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor, std::int32_t>> a(
      rows, cols, offsets[rows], offsets, columns, values);
  const Eigen::Map<const Vector> input(x, cols);
  Eigen::Map<Vector> output(y, rows);
  Eigen::setNbThreads(threads);
  if (alpha == 1 && beta == 0) {
    output.noalias() = a * input;
  } else if (beta == 0) {
    output = alpha * (a * input).eval();
  } else {
    output = alpha * (a * input).eval() + beta * output;
  }
}

template struct EigenProduct<float>;
template struct EigenProduct<double>;

const char* eigen_description() {
  return EIGEN_MAKESTRING(EIGEN_WORLD_VERSION) "." EIGEN_MAKESTRING(
      EIGEN_MAJOR_VERSION) "." EIGEN_MAKESTRING(EIGEN_MINOR_VERSION) " (" BITSPMV_EIGEN_FLAGS ")";
}

}  // namespace bitspmv::bench
