// Several vectors in the caller's array, as the columns of a dense matrix.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include "bitspmv/detail/require_cxx20.hpp"

namespace bitspmv {

enum class Order {
  row_major,     ///< element (i, j) is `values[i * stride + j]`
  column_major,  ///< element (i, j) is `values[j * stride + i]`
};

/// What lies between the rows, or the columns, is neither read nor written.
template <class T>
struct DenseView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;  ///< the number of vectors
  std::span<T> values{};  ///< it must reach the last element, and may go further
  Order order = Order::row_major;
  std::int64_t stride = 0;  ///< in elements; 0 means that there are no gaps

  /// Like a span, it can always become read-only.
  template <std::same_as<const T> Const>
  operator DenseView<Const>() const {  // NOLINT(google-explicit-constructor)
    return {rows, cols, values, order, stride};
  }
};

}  // namespace bitspmv
