// Judges a computed y = α·A·x + β·y, row by row, against a sum in higher precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <ostream>
#include <span>
#include <type_traits>
#include <vector>

#include "bitspmv/csr.hpp"
#include "bitspmv/error.hpp"
#include "support/parallel.hpp"

namespace bitspmv::validation {

/// γ(n) = nu / (1 − nu): the most that n roundings in T can change a result, relative to its size.
template <class T>
[[nodiscard]] double gamma(std::int64_t roundings) {
  const double nu =
      static_cast<double>(roundings) * static_cast<double>(std::numeric_limits<T>::epsilon() / 2);
  return nu < 1 ? nu / (1 - nu) : std::numeric_limits<double>::infinity();
}

/// A row whose value lies further from the expected one than is allowed.
struct Mismatch {
  std::int64_t row = 0;
  double actual = 0;
  double expected = 0;
  double allowed = 0;
};

inline std::ostream& operator<<(std::ostream& out, const Mismatch& mismatch) {
  const auto precision = out.precision(std::numeric_limits<double>::max_digits10);
  out << "y[" << mismatch.row << "] is " << mismatch.actual << ", expected " << mismatch.expected;
  out.precision(3);
  out << " within " << mismatch.allowed;
  out.precision(precision);
  return out;
}

/// One product, and for each row of k entries the bound γ(k+2)·(|α|·Σ|a||x| + |β||y|).
template <class T>
class Reference {
 public:
  /// `a` must be valid, and may be unsorted and have duplicates. `y` is the vector before the
  /// product; it may be empty when β = 0.
  template <IndexType Index, IndexType Offset>
  Reference(const CsrView<T, Index, Offset>& a, std::span<const T> x, std::span<const T> y = {},
            T alpha = 1, T beta = 0)
      : rows_(static_cast<std::size_t>(a.rows)) {
    if (std::ssize(x) != a.cols) throw Error("validation: x does not fit the matrix");
    if (beta != 0) require_all_rows(y);
    const auto base = static_cast<std::size_t>(a.base);
    constexpr std::int64_t rows_per_piece = 1024;
    detail::for_each_index(a.rows, rows_per_piece, detail::thread_count(0), [&](std::size_t row) {
      const std::size_t first = static_cast<std::size_t>(a.offsets[row]) - base;
      const std::size_t last = static_cast<std::size_t>(a.offsets[row + 1]) - base;
      Wide sum = 0;
      Wide magnitude = 0;
      for (std::size_t k = first; alpha != 0 && k < last; ++k) {
        const Wide product = Wide{a.values[k]} * x[static_cast<std::size_t>(a.columns[k]) - base];
        sum += product;
        magnitude += std::abs(product);
      }
      const Wide scaled_y = beta == 0 ? Wide{0} : Wide{beta} * y[row];
      rows_[row] = {alpha * sum + scaled_y,
                    bound_for(static_cast<std::int64_t>(last - first), alpha,
                              std::abs(alpha) * magnitude + std::abs(scaled_y))};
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
  using Wide = std::conditional_t<std::is_same_v<T, float>, double, long double>;

  struct Row {
    Wide value = 0;
    double bound = 0;
  };

  static double bound_for(std::int64_t entries, T alpha, Wide magnitude) {
    const std::int64_t roundings = entries + 2;
    // The reference rounds too: 2048 times less on x86, but as much where long double is double.
    const double relative = gamma<T>(roundings) + gamma<Wide>(roundings);
    const double underflow = static_cast<double>(roundings) * std::numeric_limits<T>::min() *
                             std::max<double>(1, std::abs(alpha));
    return magnitude == 0 ? underflow : static_cast<double>(relative * magnitude) + underflow;
  }

  void require_all_rows(std::span<const T> y) const {
    if (y.size() != rows_.size()) throw Error("validation: y does not fit the matrix");
  }

  template <class Expected>
  [[nodiscard]] std::optional<Mismatch> first_outside(std::span<const T> y, double multiple,
                                                      const Expected& expected) const {
    require_all_rows(y);
    for (std::size_t row = 0; row < y.size(); ++row) {
      const Wide error = std::abs(y[row] - expected(row));
      const double allowed = multiple * rows_[row].bound;
      if (std::isfinite(error) && error <= allowed) continue;
      return Mismatch{static_cast<std::int64_t>(row), y[row], static_cast<double>(expected(row)),
                      allowed};
    }
    return std::nullopt;
  }

  std::vector<Row> rows_;
};

}  // namespace bitspmv::validation
