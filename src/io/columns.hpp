// Several vectors in one file, as the columns of an array. In memory they lie by rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/found_matrix.hpp"
#include "io/limits.hpp"
#include "io/messages.hpp"
#include "support/host_memory.hpp"

namespace bitspmv::io {

template <class Real>
struct Columns {
  EitherVector<Real> values{};
  std::int64_t count = 1;
};

/// The length of each column, for a caller that takes several.
using ColumnLength = std::optional<std::int64_t>;

/// Whether an array of that shape is several vectors. Throws if they have another length.
[[nodiscard]] inline bool are_columns(std::int64_t rows, std::int64_t cols, ColumnLength length) {
  if (!length || cols <= 1 || (rows == 1 && length != 1)) return false;
  if (rows != length) {
    throw Error("this is " + shape(rows, cols) + ", but several vectors need " +
                count_of(*length, "row", "rows"));
  }
  check_shape(rows, cols);
  return true;
}

template <class T>
void require_columns(std::int64_t rows, std::int64_t cols) {
  detail::require_memory(static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T),
                         "a " + shape(rows, cols) + " array");
}

template <class T>
[[nodiscard]] std::vector<T> zero_columns(std::int64_t rows, std::int64_t cols) {
  require_columns<T>(rows, cols);
  return std::vector<T>(static_cast<std::size_t>(rows * cols));
}

template <class Real>
[[nodiscard]] Columns<Real> columns_of(const FoundMatrix<Real>& found) {
  // Before the assembly, which takes long if there are a billion empty rows.
  require_columns<Real>(found.rows, found.cols);
  const auto spread = []<class T>(const Csr<T>& csr) -> EitherVector<Real> {
    std::vector<T> cells = zero_columns<T>(csr.rows, csr.cols);
    for (std::int64_t row = 0; row < csr.rows; ++row) {
      for (std::int64_t entry = csr.offsets[row]; entry < csr.offsets[row + 1]; ++entry) {
        cells[row * csr.cols + csr.columns[entry]] = csr.values[entry];
      }
    }
    return cells;
  };
  return {std::visit(spread, found.assemble()), found.cols};
}

}  // namespace bitspmv::io
