// Products with host arrays on either device. Include bitspmv/interop/eigen.hpp rather than this.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>

#include "bitspmv/device_buffer.hpp"
#include "bitspmv/matrix.hpp"

namespace bitspmv::detail {

/// A single vector must have no gaps.
template <class T>
void multiply_columns(const Matrix<T>& a, DenseView<const T> x, DenseView<T> y,
                      const MultiplyOptions<T>& options) {
  if (x.cols == 1) {
    a.multiply(x.values, y.values, options);
  } else {
    a.multiply_many(x, y, options);
  }
}

/// Carries host arrays without gaps through a GPU's products. Its buffers grow to the widest.
template <class T>
class Staging {
 public:
  explicit Staging(const Matrix<T>& a)
      : cols_(static_cast<std::size_t>(a.cols()), a.ordinal()),
        rows_(static_cast<std::size_t>(a.rows()), a.ordinal()) {}

  void multiply(const Matrix<T>& a, Op op, T alpha, DenseView<const T> x, T beta, DenseView<T> y) {
    const std::scoped_lock lock(mutex_);
    const int gpu = a.ordinal();
    const std::span<T> input = room_in(op == Op::none ? cols_ : rows_, x.values.size(), gpu);
    const std::span<T> output = room_in(op == Op::none ? rows_ : cols_, y.values.size(), gpu);
    copy(x.values, input, gpu);
    if (beta != T{0}) copy(y.values, output, gpu);
    multiply_columns<T>(a, {x.rows, x.cols, input, x.order}, {y.rows, y.cols, output, y.order},
                        {.op = op, .alpha = alpha, .beta = beta});
    copy(output, y.values, gpu);
  }

 private:
  static std::span<T> room_in(DeviceBuffer<T>& buffer, std::size_t size, int gpu) {
    if (buffer.size() < size) buffer = DeviceBuffer<T>(size, gpu);
    return {buffer.data(), size};
  }

  static void copy(std::span<const T> from, std::span<T> to, int gpu) {
    copy_and_wait(gpu, std::as_writable_bytes(to), std::as_bytes(from), nullptr);
  }

  std::mutex mutex_;
  DeviceBuffer<T> cols_;
  DeviceBuffer<T> rows_;
};

}  // namespace bitspmv::detail
