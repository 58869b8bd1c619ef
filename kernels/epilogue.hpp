// What happens to a row's sum, as data: y ← α·d∘(b − A·x) + β·y + γ·x, with absent parts skipped.
//
//   multiply   y ← α·A·x + β·y     `subtracts` is false, and b, d and γ are absent
//   residual   y ← b − A·x         α = 1, and d, β and γ are absent
//   relax      any of the parts
#pragma once

#include <cstdint>

#include "kernels/common.hpp"

namespace bitspmv::detail {

/// α, β or γ.
template <class T>
struct Factor {
  T value;
  const T* in_memory = nullptr;  ///< if not null, read in place of `value` as the product runs

  [[nodiscard]] BITSPMV_HOST_DEVICE T get() const {
    T now = value;
    if (in_memory != nullptr) now = *in_memory;
    return now;
  }
  /// Whether it equals `number`, as far as can be told without reading a device's memory.
  [[nodiscard]] BITSPMV_HOST_DEVICE bool is(T number) const {
    return in_memory == nullptr && value == number;
  }
};

/// A part is absent if its pointer is null or its factor is 0. It is then not read, so a NaN in it
/// does not reach y.
template <class T>
struct Epilogue {
  Factor<T> alpha{T{1}};
  Factor<T> beta{T{0}};
  Factor<T> gamma{T{0}};
  bool subtracts = false;  ///< otherwise A·x stands in the place of b − A·x
  const T* b = nullptr;    ///< only if it subtracts; it may be y
  const T* d = nullptr;    ///< scales the rows; must be null in a scatter

  /// Whether it is y ← `signed_alpha()`·A·x + β·y, with both factors known to the host.
  [[nodiscard]] bool is_plain() const {
    return alpha.in_memory == nullptr && beta.in_memory == nullptr && gamma.is(T{0}) &&
           b == nullptr && d == nullptr;
  }

  /// Turns rows' sums into their new y. `update(step)` must replace the value v of each of those
  /// rows by `step(v, row)`. `b_of[row]` and the like give elements, which a GPU has loaded before.
  template <class Vector, class Update>
  BITSPMV_HOST_DEVICE void apply(Vector b_of, Vector d_of, Vector x, Vector y,
                                 const Update& update) const {
    if (b != nullptr) {
      update([&](T v, auto row) { return b_of[row] - v; });
    } else if (subtracts) {
      update([](T v, auto) { return T{0} - v; });
    }
    if (d != nullptr) update([&](T v, auto row) { return d_of[row] * v; });
    const T a = alpha.get();
    if (a == T{0}) {
      update([](T, auto) { return T{0}; });
    } else if (!subtracts || a != T{1}) {
      // A residual skips this: times 1 + 0i, a complex infinity would become NaN.
      update([a](T v, auto) { return a * v; });
    }
    const T beta_now = beta.get();
    if (beta_now != T{0}) update([=](T v, auto row) { return v + beta_now * y[row]; });
    const T gamma_now = gamma.get();
    if (gamma_now != T{0}) update([=](T v, auto row) { return v + gamma_now * x[row]; });
  }

  // An atomic product has two steps. y first gets all that does not depend on A, and then each
  // block adds its part of the rest.

  /// α·d∘b + β·y + γ·x in one row.
  [[nodiscard]] BITSPMV_HOST_DEVICE T without_matrix(const T* x, const T* y,
                                                     std::int64_t row) const {
    T result = 0;
    if (b == nullptr) {
      const T beta_now = beta.get();
      if (beta_now != T{0}) result = beta_now * y[row];
      const T gamma_now = gamma.get();
      return gamma_now == T{0} ? result : result + gamma_now * x[row];
    }
    apply(b, d, x, y, [&](const auto& step) { result = step(result, row); });
    return result;
  }
  /// False if `without_matrix` would leave y unchanged, so that the first step can be skipped.
  [[nodiscard]] bool changes_y_without_matrix(const T* y) const {
    if (!gamma.is(T{0})) return true;
    if (b == nullptr) return !beta.is(T{1});
    return b != y || d != nullptr || !alpha.is(T{1}) || !beta.is(T{0});
  }
  /// The epilogue of the second step: α·d∘(A·x), negated if it subtracts.
  [[nodiscard]] Epilogue matrix_only() const {
    return {.alpha = alpha, .subtracts = subtracts, .d = d};
  }
  /// The factor of A·x, apart from d.
  [[nodiscard]] BITSPMV_HOST_DEVICE T signed_alpha() const {
    return subtracts ? T{0} - alpha.get() : alpha.get();
  }
};

}  // namespace bitspmv::detail
