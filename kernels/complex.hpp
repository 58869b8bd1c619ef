// Complex numbers for kernels. std::complex is not for device code, and on the host its product
// checks for NaN.
#pragma once

#include <complex>
#include <type_traits>

#include "kernels/common.hpp"

namespace bitspmv::detail {

/// Laid out and aligned like `std::complex<R>`.
template <class R>
struct Complex {
  R re;
  R im;

  Complex() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): `T sum = 0` must work for every number type.
  BITSPMV_HOST_DEVICE constexpr Complex(R real, R imaginary = 0) : re(real), im(imaginary) {}

  friend BITSPMV_HOST_DEVICE Complex operator+(Complex a, Complex b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend BITSPMV_HOST_DEVICE Complex operator-(Complex a, Complex b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend BITSPMV_HOST_DEVICE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend BITSPMV_HOST_DEVICE bool operator==(Complex a, Complex b) {
    return a.re == b.re && a.im == b.im;
  }
  BITSPMV_HOST_DEVICE Complex& operator+=(Complex other) { return *this = *this + other; }
  BITSPMV_HOST_DEVICE Complex& operator*=(Complex other) { return *this = *this * other; }
};

template <class T>
inline constexpr bool is_complex_number = false;
template <class R>
inline constexpr bool is_complex_number<Complex<R>> = true;

template <class T>
struct NumberOf {
  using Type = T;
};
template <class R>
struct NumberOf<std::complex<R>> {
  using Type = Complex<R>;
};

/// What the kernels compute with, for a `Matrix<T>`.
template <class T>
using Number = typename NumberOf<T>::Type;

template <class T>
BITSPMV_HOST_DEVICE T conjugate_of(T number) {
  if constexpr (is_complex_number<T>) number.im = -number.im;
  return number;
}

template <class T>
BITSPMV_HOST_DEVICE bool is_nan(T number) {
  return !(number == number);  // NOLINT(misc-redundant-expression)
}

template <class T>
BITSPMV_HOST_DEVICE auto real_part_of(T number) {
  if constexpr (is_complex_number<T>) {
    return number.re;
  } else {
    return number;
  }
}

}  // namespace bitspmv::detail
