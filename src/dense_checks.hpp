// Checks of the X and Y of a product with several vectors.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "arguments.hpp"
#include "bitspmv/dense.hpp"
#include "kernels/many.hpp"

namespace bitspmv::detail {

/// A view's rows if it is stored by rows, and otherwise its columns.
struct Lines {
  std::int64_t count;
  std::int64_t length;
  std::int64_t stride;

  template <class T>
  explicit Lines(const DenseView<T>& view)
      : count(view.order == Order::row_major ? view.rows : view.cols),
        length(view.order == Order::row_major ? view.cols : view.rows),
        stride(view.stride != 0 ? view.stride : length) {}

  [[nodiscard]] bool is_empty() const { return count == 0 || length == 0; }
  [[nodiscard]] std::int64_t extent() const {
    return is_empty() ? 0 : (count - 1) * stride + length;
  }
};

/// `dimension` completes "the matrix has `rows` …".
template <class T>
void check_dense(const DenseView<T>& view, const char* name, std::int64_t rows,
                 const char* dimension) {
  using std::to_string;
  const auto refuse = [&](const std::string& cause) { throw Error(name + cause); };
  if (view.order != Order::row_major && view.order != Order::column_major) {
    refuse("'s order has the unknown value " + to_string(static_cast<int>(view.order)));
  }
  if (view.rows != rows) {
    refuse(" has " + to_string(view.rows) + " rows, but the matrix has " + to_string(rows) + " " +
           dimension);
  }
  if (constexpr int most = std::numeric_limits<int>::max(); view.cols < 0 || view.cols > most) {
    refuse(" has " + to_string(view.cols) + " columns, but must have from 0 to " + to_string(most));
  }
  const Lines lines(view);
  if (lines.stride < lines.length) {
    refuse("'s stride is " + to_string(view.stride) + ", but must be 0 or at least " +
           to_string(lines.length) + ", the length of a " +
           (view.order == Order::row_major ? "row" : "column"));
  }
  if (lines.is_empty()) return;
  // By a division, since the extent may overflow.
  const std::int64_t size = std::ssize(view.values);
  if (size < lines.length || (size - lines.length) / lines.stride < lines.count - 1) {
    refuse(" has " + to_string(size) + " elements, too few for " + to_string(view.rows) +
           " rows and " + to_string(view.cols) + " columns at a stride of " +
           to_string(lines.stride));
  }
  check_address(view.values.data(), alignof(T), name);
}

/// Whether no byte of `second` lies in `first`. With equal strides, each may lie in the other's
/// gaps, as two ranges of the columns of one array do.
template <class First, class Second>
bool are_disjoint(const DenseView<First>& first, const DenseView<Second>& second) {
  const Lines one(first);
  const Lines other(second);
  const auto bytes = [](std::int64_t elements) { return elements * sizeof(First); };
  const auto start = reinterpret_cast<std::uintptr_t>(first.values.data());
  const auto other_start = reinterpret_cast<std::uintptr_t>(second.values.data());
  if (one.is_empty() || other.is_empty()) return true;
  if (other_start < start) return are_disjoint(second, first);
  if (other_start - start >= bytes(one.extent())) return true;
  if (one.count == 1 || (other.count > 1 && other.stride != one.stride)) return false;
  const std::uintptr_t phase = (other_start - start) % bytes(one.stride);
  return phase >= bytes(one.length) && phase + bytes(other.length) <= bytes(one.stride);
}

/// The stride of a single line is never used, and may be anything.
template <class Number, class T>
Vectors<Number> vectors_of(const DenseView<T>& view) {
  auto* const data = reinterpret_cast<Number*>(view.values.data());
  const Lines lines(view);
  const std::int64_t stride = lines.count > 1 ? lines.stride : lines.length;
  if (view.order == Order::row_major) return {data, stride, 1};
  return {data, 1, stride};
}

}  // namespace bitspmv::detail
