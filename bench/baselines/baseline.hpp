// What the benchmark needs of any library's product.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "bench/numbers.hpp"
#include "bitspmv/csr.hpp"
#include "bitspmv/dense.hpp"
#include "bitspmv/options.hpp"

namespace bitspmv::bench {

/// y ← α·op(A)·x + β·y on the matrix and vectors that it was made for.
using Multiply = std::function<void(Number alpha, Number beta)>;

/// Sorted rows without duplicates, and the 32-bit offsets with which the baselines are fastest.
template <class T>
using NarrowCsr = CsrView<T, std::int32_t>;

/// A product to set up: `a` is in host memory, and x and y in that of the device.
template <class T>
struct Product {
  NarrowCsr<T> a;
  Op op;
  std::span<const T> x;
  std::span<T> y;
};

using AnyProduct = std::variant<Product<float>, Product<double>, Product<std::complex<float>>,
                                Product<std::complex<double>>>;

/// The same with several vectors, and with `a` in the device's memory too. X and Y have one order,
/// and no gaps.
template <class T>
struct ManyProduct {
  NarrowCsr<T> a;
  DenseView<const T> x;
  DenseView<T> y;
};

using AnyManyProduct =
    std::variant<ManyProduct<float>, ManyProduct<double>, ManyProduct<std::complex<float>>,
                 ManyProduct<std::complex<double>>>;

struct Baseline {
  std::string name;
  Multiply multiply;
};

struct Baselines {
  std::vector<Baseline> ready;
  std::vector<std::string> left_out;  ///< a sentence for each that applies but would not run
};

}  // namespace bitspmv::bench
