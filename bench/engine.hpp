// bitspmv as the benchmark sees it. Tests put a faulty engine in its place.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "bench/baselines/baseline.hpp"
#include "bitspmv/matrix.hpp"

namespace bitspmv::bench {

template <class T>
struct Built {
  Plan plan;
  Multiply<T> multiply;
};

/// The product runs in `options.stream`, on x and y in the memory of `options.device`.
template <class T>
Built<T> build_matrix(const Csr<T>& csr, const BuildOptions& options, std::span<const T> x,
                      std::span<T> y) {
  const auto matrix = std::make_shared<const Matrix<T>>(csr.view(), options);
  return {matrix->plan(), [matrix, x, y, stream = options.stream](T alpha, T beta) {
            matrix->multiply(x, y, {.alpha = alpha, .beta = beta, .stream = stream});
          }};
}

template <class T>
using Builder = std::function<decltype(build_matrix<T>)>;

struct Engine {
  Builder<double> f64 = build_matrix<double>;
  Builder<float> f32 = build_matrix<float>;
};

}  // namespace bitspmv::bench
