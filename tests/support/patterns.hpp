// Matrices and vectors made for boundary cases. Patterns come with small-integer values.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "bitspmv/csr.hpp"

namespace bitspmv::test {

using Vector = std::vector<double>;
using Indices = std::vector<std::int64_t>;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double inf = std::numeric_limits<double>::infinity();

/// From ±1 … ±8. Sums of their products are exact in any order, even in fp32, and none is zero, so
/// one dropped entry changes the sum.
[[nodiscard]] Vector small_integers(std::int64_t count, unsigned seed);

/// Full-precision numbers of both signs, whose sums depend on their order.
[[nodiscard]] Vector reals(std::int64_t count, unsigned seed);

/// first, first + step, …: `count` of them.
[[nodiscard]] Indices run(std::int64_t first, std::int64_t count, std::int64_t step = 1);

/// Each of `boundaries`, between its two neighbours.
[[nodiscard]] Indices around(const Indices& boundaries);

/// Row i has the columns `columns_of(i)`, in that order, less those outside the matrix.
[[nodiscard]] Csr<double> pattern(std::int64_t rows, std::int64_t cols,
                                  const std::function<Indices(std::int64_t)>& columns_of);

[[nodiscard]] Csr<double> dense(std::int64_t rows, std::int64_t cols);

/// `diagonals` are column − row.
[[nodiscard]] Csr<double> banded(std::int64_t rows, std::int64_t cols, const Indices& diagonals);

/// Row i has `lengths[i]` neighbouring entries, starting a few columns from the left edge.
[[nodiscard]] Csr<double> rows_of_lengths(const Indices& lengths);

/// Each row has up to `longest_row` random columns, sorted.
[[nodiscard]] Csr<double> scattered(std::int64_t rows, std::int64_t cols, std::int64_t longest_row,
                                    unsigned seed);

/// A small matrix that takes each kind down all its paths: dense and sparse stretches, empty rows,
/// rows that blocks share, columns too far apart for 16 bits, and ragged edges.
[[nodiscard]] Csr<double> assorted();

[[nodiscard]] Csr<double> with_values(Csr<double> a, Vector values);
[[nodiscard]] Csr<double> with_real_values(Csr<double> a);

/// Rounds to T.
template <class T, class From>
[[nodiscard]] std::vector<T> converted(const std::vector<From>& values) {
  return {values.begin(), values.end()};
}

template <class T>
[[nodiscard]] Csr<T> converted(const Csr<double>& a) {
  return {a.rows, a.cols, a.offsets, a.columns, converted<T>(a.values)};
}

}  // namespace bitspmv::test
