// Judges a computed y = α·A·x + β·y, row by row, against a sum in higher precision.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <ostream>
#include <span>
#include <type_traits>
#include <vector>

#include "bitspmv/csr.hpp"
#include "bitspmv/error.hpp"
#include "bitspmv/scalar.hpp"
#include "support/parallel.hpp"

namespace bitspmv::validation {

/// γ(n) = nu / (1 − nu): the most that n roundings in T can change a result, relative to its size.
/// For complex T it is √2·γ(2n), since each of a result's two parts is a sum of twice the terms.
template <class T>
[[nodiscard]] double gamma(std::int64_t roundings) {
  if constexpr (std::is_floating_point_v<T>) {
    const double nu =
        static_cast<double>(roundings) * static_cast<double>(std::numeric_limits<T>::epsilon() / 2);
    return nu < 1 ? nu / (1 - nu) : std::numeric_limits<double>::infinity();
  } else {
    return std::numbers::sqrt2 * gamma<Real<T>>(2 * roundings);
  }
}

/// The types in which a reference for T is summed.
template <class T>
using WideReal = std::conditional_t<std::is_same_v<Real<T>, float>, double, long double>;
template <class T>
using Wide =
    std::conditional_t<std::is_floating_point_v<T>, WideReal<T>, std::complex<WideReal<T>>>;

/// γ(`entries` + 2)·`magnitude`, with room for underflow.
template <class T>
[[nodiscard]] double row_bound(std::int64_t entries, T alpha, WideReal<T> magnitude) {
  const std::int64_t roundings = entries + 2;
  // The reference rounds too: 2048 times less on x86, but as much where long double is double.
  const double relative = gamma<T>(roundings) + gamma<Wide<T>>(roundings);
  const double underflow = static_cast<double>(roundings) * std::numeric_limits<Real<T>>::min() *
                           std::max<double>(1, std::abs(alpha));
  return magnitude == 0 ? underflow : static_cast<double>(relative * magnitude) + underflow;
}

/// Calls `visit(i)` for each i below `count`, on all threads.
void for_each_below(std::int64_t count, const auto& visit) {
  constexpr std::int64_t piece = 1024;
  detail::for_each_index(count, piece, detail::thread_count(0), visit);
}

/// The first i below `count` for which `holds(i)`, or else `count`. It is quick if there is none.
[[nodiscard]] std::int64_t first_where(std::int64_t count, const auto& holds) {
  std::atomic<bool> is_found = false;
  for_each_below(count, [&](std::int64_t i) {
    if (holds(i)) is_found = true;
  });
  if (!is_found) return count;
  std::int64_t i = 0;
  while (!holds(i)) ++i;
  return i;
}

/// A row whose value lies further from the expected one than is allowed.
struct Mismatch {
  std::int64_t row = 0;
  std::complex<double> actual = 0;
  std::complex<double> expected = 0;
  double allowed = 0;
};

inline std::ostream& operator<<(std::ostream& out, const Mismatch& mismatch) {
  const auto precision = out.precision(std::numeric_limits<double>::max_digits10);
  const auto print = [&](std::complex<double> number) {
    out << number.real();
    if (number.imag() != 0) out << (std::signbit(number.imag()) ? "" : "+") << number.imag() << 'i';
  };
  out << "y[" << mismatch.row << "] is ";
  print(mismatch.actual);
  out << ", expected ";
  print(mismatch.expected);
  out.precision(3);
  out << " within " << mismatch.allowed;
  out.precision(precision);
  return out;
}

/// One product, and for each row of k entries the bound γ(k+2)·(|α|·Σ|a||x| + |β||y|).
template <class T>
class Reference {
 public:
  /// `a` must be valid and general, and may be unsorted and have duplicates. `y` is the vector
  /// before the product; it may be empty when β = 0.
  template <IndexType Index, IndexType Offset>
  Reference(const CsrView<T, Index, Offset>& a, std::span<const T> x, std::span<const T> y = {},
            T alpha = 1, T beta = 0)
      : rows_(static_cast<std::size_t>(a.rows)) {
    if (std::ssize(x) != a.cols) throw Error("validation: x does not fit the matrix");
    if (a.symmetry != Symmetry::general) throw Error("validation: the matrix must be general");
    if (beta != T{0}) require_all_rows(y);
    const auto base = static_cast<std::size_t>(a.base);
    for_each_below(a.rows, [&](std::size_t row) {
      const std::size_t first = static_cast<std::size_t>(a.offsets[row]) - base;
      const std::size_t last = static_cast<std::size_t>(a.offsets[row + 1]) - base;
      Wide sum = 0;
      WideReal magnitude = 0;
      for (std::size_t k = first; alpha != T{0} && k < last; ++k) {
        const Wide product =
            Wide{a.values[k]} * Wide{x[static_cast<std::size_t>(a.columns[k]) - base]};
        sum += product;
        magnitude += std::abs(product);
      }
      const Wide scaled_y = beta == T{0} ? Wide{0} : Wide{beta} * Wide{y[row]};
      rows_[row] = {Wide{alpha} * sum + scaled_y,
                    row_bound(static_cast<std::int64_t>(last - first), alpha,
                              std::abs(Wide{alpha}) * magnitude + std::abs(scaled_y))};
    });
  }

  /// The result in `row`, rounded once. It is exact on small integers.
  [[nodiscard]] T value(std::size_t row) const { return static_cast<T>(rows_[row].value); }
  [[nodiscard]] double bound(std::size_t row) const { return rows_[row].bound; }

  /// The first row of `y` outside `multiple` times the bound. NaN and Inf never pass.
  [[nodiscard]] std::optional<Mismatch> first_mismatch(std::span<const T> y,
                                                       double multiple = 1) const {
    return first_outside(y, multiple, [&](std::size_t row) { return rows_[row].value; });
  }

  /// The same between two computed results, which may err in opposite directions.
  [[nodiscard]] std::optional<Mismatch> first_disagreement(std::span<const T> y,
                                                           std::span<const T> peer,
                                                           double multiple = 2) const {
    require_all_rows(peer);
    return first_outside(y, multiple, [&](std::size_t row) { return Wide{peer[row]}; });
  }

 private:
  using WideReal = validation::WideReal<T>;
  using Wide = validation::Wide<T>;

  struct Row {
    Wide value = 0;
    double bound = 0;
  };

  void require_all_rows(std::span<const T> y) const {
    if (y.size() != rows_.size()) throw Error("validation: y does not fit the matrix");
  }

  template <class Expected>
  [[nodiscard]] std::optional<Mismatch> first_outside(std::span<const T> y, double multiple,
                                                      const Expected& expected) const {
    require_all_rows(y);
    const auto is_outside = [&](std::size_t row) {
      const WideReal error = std::abs(Wide{y[row]} - expected(row));
      return !(std::isfinite(error) && error <= multiple * rows_[row].bound);
    };
    const std::int64_t row = first_where(std::ssize(rows_), is_outside);
    if (row == std::ssize(rows_)) return std::nullopt;
    return Mismatch{row, std::complex<double>(y[row]), std::complex<double>(expected(row)),
                    multiple * rows_[row].bound};
  }

  std::vector<Row> rows_;
};

}  // namespace bitspmv::validation
