// Eigen's row-major product. Its source file alone is compiled for the building machine's
// processor. The linker keeps one copy of each inline function for the whole program, so that
// file uses no library but Eigen and <complex>, and no other file includes Eigen.
#pragma once

#include <cstdint>

#include "bitspmv/dense.hpp"
#include "bitspmv/options.hpp"

namespace bitspmv::bench {

template <class T>
struct EigenCsr {
  std::int64_t rows;
  std::int64_t cols;
  const std::int32_t* offsets;
  const std::int32_t* columns;
  const T* values;
};

template <class T>
struct EigenProduct {
  EigenCsr<T> a;
  Op op;
  const T* x;
  T* y;
  int threads;

  void operator()(T alpha, T beta) const;
};

/// X and Y have one order, and no gaps.
template <class T>
struct EigenManyProduct {
  EigenCsr<T> a;
  std::int64_t vectors;
  Order order;
  const T* x;
  T* y;
  int threads;

  void operator()(T alpha, T beta) const;
};

/// Its version and compiler options.
[[nodiscard]] const char* eigen_description();

}  // namespace bitspmv::bench
