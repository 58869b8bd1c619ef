// Matrix's product with several vectors: its arguments are checked here, and a back end does the
// work.
#include <complex>
#include <string>

#include "dense_checks.hpp"
#include "routes.hpp"
#include "support/exhaustion.hpp"

namespace bitspmv {
namespace {

template <class T>
detail::Factor<detail::Number<T>> checked_factor(const Scalar<T>& scalar, const char* name,
                                                 const DenseView<T>& y) {
  const auto given = detail::GivenScalar<T>::of(scalar);
  if (given.is_on_device) {
    detail::check_address(given.pointer, alignof(T), name);
    if (!detail::are_disjoint(DenseView<const T>{1, 1, {given.pointer, 1}}, y)) {
      throw Error(std::string(name) + " and Y overlap");
    }
  }
  return given.factor();
}

}  // namespace

template <class T>
void Matrix<T>::multiply_many(DenseView<const T> x, DenseView<T> y,
                              const MultiplyOptions<T>& options) const {
  using Number = detail::Number<T>;
  detail::check_enum(options.op, Op::adjoint, "op");
  const bool transposes = options.op != Op::none;
  detail::check_dense(x, "X", transposes ? rows() : cols(), transposes ? "rows" : "columns");
  detail::check_dense(y, "Y", transposes ? cols() : rows(), transposes ? "columns" : "rows");
  if (x.cols != y.cols) {
    throw Error("X has " + std::to_string(x.cols) + " columns, but Y has " +
                std::to_string(y.cols));
  }
  if (!detail::are_disjoint(x, y)) throw Error("X and Y overlap");
  const auto alpha = checked_factor(options.alpha, "alpha", y);
  const auto beta = checked_factor(options.beta, "beta", y);
  const detail::Route<T> route = detail::route_of(*this, options.op, options.workspace);
  if (y.rows == 0 || y.cols == 0) return;
  route.backend->multiply_many(
      {.product = {.x = detail::vectors_of<const Number>(x),
                   .y = detail::vectors_of<Number>(y),
                   .rows = static_cast<std::int32_t>(y.rows),
                   .cols = static_cast<std::int32_t>(x.rows),
                   .vectors = static_cast<int>(y.cols),
                   .alpha = alpha,
                   .beta = beta,
                   .atomic = state().recipe.options.accumulate == Accumulate::atomic,
                   .scatters = route.scatters},
       .conjugates = route.conjugates,
       .stream = options.stream,
       .scratch = route.scratch});
}

template <class T>
void Matrix<T>::prepare_vectors(int vectors, Stream stream) {
  detail::check_vector_count(vectors);
  if (vectors <= state().recipe.options.vectors) return;
  detail::report_exhaustion([&] {
    state_->forward.backend->prepare_vectors(vectors, stream);
    if (state_->transposed) state_->transposed->backend->prepare_vectors(vectors, stream);
  });
  state_->recipe.options.vectors = vectors;
}

// A class is instantiated in one file only, which is matrix.cpp.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define BITSPMV_INSTANTIATE_MANY(T)                                        \
  template void Matrix<T>::multiply_many(DenseView<const T>, DenseView<T>, \
                                         const MultiplyOptions<T>&) const; \
  template void Matrix<T>::prepare_vectors(int, Stream);
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_INSTANTIATE_MANY(float)
BITSPMV_INSTANTIATE_MANY(double)
BITSPMV_INSTANTIATE_MANY(std::complex<float>)
BITSPMV_INSTANTIATE_MANY(std::complex<double>)

}  // namespace bitspmv
