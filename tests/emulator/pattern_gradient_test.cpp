// The GPU's gradient kernel, which the Python package's tests reach only where there is a GPU.
#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "bitspmv/device_buffer.hpp"
#include "python/gradient/gradient.hpp"

namespace bitspmv::test {
namespace {

using detail::ValueType;

/// Small integers, so that sums are exact in any order.
template <class T>
std::vector<T> integers(std::int64_t count, int step) {
  std::vector<T> numbers(count);
  for (std::int64_t i = 0; i < count; ++i) {
    numbers[i] = static_cast<float>(i * step % 11 + 1);
    if constexpr (!std::is_floating_point_v<T>) numbers[i].imag(static_cast<float>(i % 7 - 3));
  }
  return numbers;
}

/// The dense arrays start `shift` elements into their allocations.
template <class T>
void expect_right_gradient(ValueType type, std::int64_t entries, std::int64_t width, int shift) {
  constexpr int height = 5;
  const std::vector<T> left = integers<T>(shift + height * width, 3);
  const std::vector<T> right = integers<T>(shift + height * width, 5);
  std::vector<std::int32_t> rows(entries);
  std::vector<std::int32_t> columns(entries);
  std::vector<std::complex<double>> expected(entries + 1);
  for (std::int64_t e = 0; e < entries; ++e) {
    rows[e] = e * 3 % height;
    columns[e] = e / 2 % height;
    for (std::int64_t j = shift; j < shift + width; ++j) {
      expected[e] += std::complex<double>(left[rows[e] * width + j]) *
                     std::conj(std::complex<double>(right[columns[e] * width + j]));
    }
  }

  const DeviceBuffer<std::int32_t> given_rows(rows);
  const DeviceBuffer<std::int32_t> given_columns(columns);
  const DeviceBuffer<T> given_left(left);
  const DeviceBuffer<T> given_right(right);
  // One more, which must stay as it is.
  DeviceBuffer<T> result(std::vector<T>(entries + 1, T{-1}));
  expected.back() = -1;
  python::gradient_on_gpu({.entries = entries,
                           .rows = given_rows.data(),
                           .columns = given_columns.data(),
                           .width = width,
                           .left = given_left.data() + shift,
                           .right = given_right.data() + shift,
                           .result = result.data()},
                          type, 0, nullptr);
  const std::vector<T> actual = result.to_host();
  EXPECT_EQ(std::vector<std::complex<double>>(actual.begin(), actual.end()), expected)
      << entries << " entries, width " << width << ", shift " << shift;
}

template <class T>
void expect_right_gradients(ValueType type) {
  for (const std::int64_t width : {0, 1, 3, 8, 21, 64, 300}) {
    expect_right_gradient<T>(type, 37, width, 0);
  }
  expect_right_gradient<T>(type, 131, 8, 1);
  expect_right_gradient<T>(type, 0, 8, 0);
}

TEST(PatternGradient, IsExactOnIntegersAtEveryWidthAndAlignment) {
  expect_right_gradients<float>(ValueType::f32);
  expect_right_gradients<double>(ValueType::f64);
  expect_right_gradients<std::complex<float>>(ValueType::complex_f32);
  expect_right_gradients<std::complex<double>>(ValueType::complex_f64);
}

}  // namespace
}  // namespace bitspmv::test
