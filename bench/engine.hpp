// bitspmv as the benchmark sees it. Tests put a faulty engine in its place.
#pragma once

#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <span>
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
          .expected_products = variant.expected_products};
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

struct Engine {
  Builder<double> f64 = build_matrix<double>;
  Builder<float> f32 = build_matrix<float>;
  Builder<std::complex<double>> complex_f64 = build_matrix<std::complex<double>>;
  Builder<std::complex<float>> complex_f32 = build_matrix<std::complex<float>>;
  std::vector<OwnKernel> kernels{};  ///< that run beside it
};

}  // namespace bitspmv::bench
