// A DenseView of one of Eigen's dense operands. Include bitspmv/interop/eigen.hpp rather than this.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <optional>

#include "bitspmv/dense.hpp"

namespace bitspmv::detail {

/// Nothing if the operand has to be copied. So has a single vector with gaps, since the product
/// with one vector takes none.
template <class T, class Dense>
std::optional<DenseView<T>> view_in_place(Dense& dense, bool allows_gaps) {
  // Eigen 3.4's IndexedView has the flag, but no data(). That of a block's real() does not compile.
  constexpr int inner_stride = Dense::InnerStrideAtCompileTime;
  constexpr bool may_be_packed = inner_stride == 1 || inner_stride == Eigen::Dynamic;
  if constexpr ((Dense::Flags & Eigen::DirectAccessBit) != 0 && may_be_packed &&
                requires { dense.data(); }) {
    const Eigen::Index rows = dense.rows();
    const Eigen::Index cols = dense.cols();
    if (rows == 0 || cols == 0) return DenseView<T>{rows, cols};
    const bool is_by_columns = rows == 1 || dense.rowStride() == 1;
    if (!is_by_columns && (cols == 1 || dense.colStride() != 1)) return std::nullopt;

    const Eigen::Index lines = is_by_columns ? cols : rows;
    const Eigen::Index length = is_by_columns ? rows : cols;
    const Eigen::Index step = is_by_columns ? dense.colStride() : dense.rowStride();
    const Eigen::Index stride = lines == 1 ? length : step;
    if (stride < length || (stride > length && !allows_gaps)) return std::nullopt;
    const auto extent = static_cast<std::size_t>((lines - 1) * stride + length);
    const Order order = is_by_columns ? Order::column_major : Order::row_major;
    return DenseView<T>{rows, cols, {dense.data(), extent}, order, stride};
  } else {
    return std::nullopt;
  }
}

}  // namespace bitspmv::detail
