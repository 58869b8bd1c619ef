// The number types, and single numbers that may live in a device's memory.
#pragma once

#include <complex>
#include <concepts>
#include <type_traits>

#include "bitspmv/detail/require_cxx20.hpp"

namespace bitspmv {
namespace detail {
struct MatrixAccess;
}  // namespace detail

template <class T>
concept ElementType = std::same_as<T, float> || std::same_as<T, double> ||
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// The type of T's real part.
template <class T>
using Real = decltype(std::real(T{}));

/// The address of a number in the memory of a matrix's device, which for a CPU matrix is the
/// host's.
template <class T>
class OnDevice {
 public:
  constexpr explicit OnDevice(T* pointer) : pointer_(pointer) {}
  [[nodiscard]] constexpr T* pointer() const { return pointer_; }

 private:
  T* pointer_;
};

/// A GPU reads or writes the number when the product runs, so a captured graph follows it.
template <class T>
[[nodiscard]] constexpr OnDevice<T> on_device(T* pointer) {
  return OnDevice<T>(pointer);
}

/// α, β or γ: a number, or `on_device(pointer)`.
template <class T>
class Scalar {
 public:
  // NOLINTBEGIN(google-explicit-constructor): `.alpha = 2.0` should just work.
  constexpr Scalar(T value) : value_(value) {}
  constexpr Scalar(Real<T> real, Real<T> imaginary = 0) requires(!std::is_floating_point_v<T>)
      : value_(real, imaginary) {}
  constexpr Scalar(OnDevice<const T> place) : pointer_(place.pointer()), is_on_device_(true) {}
  constexpr Scalar(OnDevice<T> place) : pointer_(place.pointer()), is_on_device_(true) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend struct detail::MatrixAccess;

  T value_{};
  const T* pointer_ = nullptr;
  bool is_on_device_ = false;
};

}  // namespace bitspmv
