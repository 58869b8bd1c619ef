// What the benchmark needs of any library's product.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bitspmv/csr.hpp"

namespace bitspmv::bench {

/// y ← α·A·x + β·y on the matrix and vectors that it was made for.
template <class T>
using Multiply = std::function<void(T alpha, T beta)>;

/// Sorted rows without duplicates, and the 32-bit offsets with which the baselines are fastest.
template <class T>
using NarrowCsr = CsrView<T, std::int32_t>;

template <class T>
struct Baseline {
  std::string name;
  Multiply<T> multiply;
};

template <class T>
struct Baselines {
  std::vector<Baseline<T>> ready;
  std::vector<std::string> left_out;  ///< a sentence for each that applies but would not run
};

}  // namespace bitspmv::bench
