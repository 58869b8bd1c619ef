// bitspmv as the benchmark sees it. Tests put a faulty engine in its place.
#pragma once

#include <algorithm>
#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "bench/baselines/baseline.hpp"
#include "bench/baselines/own_kernel.hpp"
#include "bench/testbeds/testbed.hpp"
#include "bench/variant.hpp"
#include "bitspmv/matrix.hpp"
#include "format/planning/sole_kind.hpp"
#include "matrix_state.hpp"

namespace bitspmv::bench {

inline BuildOptions build_options_for(const Variant& variant, int threads, const Testbed& testbed) {
  return {.device = testbed.device(),
          .blocks = variant.blocks,
          .accumulate = variant.accumulate,
          .transpose = needs_transposed_plan(variant),
          .compress = variant.compress,
          .threads = threads,
          .stream = testbed.stream(),
          .expected_products = variant.expected_products,
          .vectors = std::max(variant.vectors, 1)};
}

/// The product in `stream`, on x and y in the memory of the matrix's device.
template <class T>
Multiply multiply_by(const std::shared_ptr<const Matrix<T>>& matrix, Op op, std::span<const T> x,
                     std::span<T> y, Stream stream) {
  return [=](Number alpha, Number beta) {
    matrix->multiply(
        x, y, {.op = op, .alpha = narrowed<T>(alpha), .beta = narrowed<T>(beta), .stream = stream});
  };
}

struct Built {
  Plan plan;
  Multiply multiply;
  std::optional<detail::SoleKind> sole_kind{};
};

template <class T>
Built build_matrix(const Csr<T>& csr, const BuildOptions& options, Op op, std::span<const T> x,
                   std::span<T> y) {
  const auto matrix = std::make_shared<const Matrix<T>>(csr.view(), options);
  const auto& state = detail::MatrixAccess::state(*matrix);
  return {matrix->plan(), multiply_by(matrix, op, x, y, options.stream),
          detail::sole_kind_of(state.forward.blocks, state.recipe)};
}

template <class T>
using Builder = std::function<decltype(build_matrix<T>)>;

template <class T>
struct BuiltForMany {
  Plan plan;
  Multiply multiply_all;
  std::shared_ptr<const Matrix<T>> matrix;
};

/// All three are in the memory of the matrix's device.
template <class T>
BuiltForMany<T> build_for_many(const NarrowCsr<T>& csr, const BuildOptions& options,
                               DenseView<const T> x, DenseView<T> y) {
  const auto matrix = std::make_shared<const Matrix<T>>(csr, options);
  const Multiply multiply_all = [matrix, x, y, stream = options.stream](Number alpha, Number beta) {
    matrix->multiply_many(
        x, y, {.alpha = narrowed<T>(alpha), .beta = narrowed<T>(beta), .stream = stream});
  };
  return {matrix->plan(), multiply_all, matrix};
}

template <class T>
using ManyBuilder = std::function<decltype(build_for_many<T>)>;

struct Engine {
  Builder<double> f64 = build_matrix<double>;
  Builder<float> f32 = build_matrix<float>;
  Builder<std::complex<double>> complex_f64 = build_matrix<std::complex<double>>;
  Builder<std::complex<float>> complex_f32 = build_matrix<std::complex<float>>;
  std::vector<OwnKernel> kernels{};  ///< that run beside it
  std::tuple<ManyBuilder<double>, ManyBuilder<float>, ManyBuilder<std::complex<double>>,
             ManyBuilder<std::complex<float>>>
      many{build_for_many<double>, build_for_many<float>, build_for_many<std::complex<double>>,
           build_for_many<std::complex<float>>};
};

}  // namespace bitspmv::bench
