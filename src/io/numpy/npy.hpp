// NumPy's .npy files, of one array each.
//
//   \x93NUMPY │ version │ length │ {'descr': '<f8', 'fortran_order': False, 'shape': (3,), } │ data
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/binary/arrays.hpp"
#include "io/columns.hpp"
#include "io/sources/source.hpp"

namespace bitspmv::io {

inline constexpr std::string_view npy_mark = "\x93NUMPY";

struct NpyHeader {
  std::string dtype;  ///< such as "<f8"
  bool is_fortran_order = false;
  std::vector<std::int64_t> shape{};
  std::int64_t count = 1;  ///< the product of the shape: a claim, until the data is read

  /// Throws if the elements are not numbers.
  [[nodiscard]] NumberType number_type() const;
};

[[nodiscard]] NpyHeader read_npy_header(Source& bytes);

/// All that comes before the data, for an array in C's order.
[[nodiscard]] std::string npy_header_bytes(std::string_view dtype,
                                           const std::vector<std::int64_t>& shape);

/// "(3,)" or "(3, 4)", as Python writes it.
[[nodiscard]] std::string as_tuple(std::span<const std::int64_t> numbers);

/// A whole file, whose array has at most one dimension other than 1, or columns of that length.
template <class Real>
[[nodiscard]] Columns<Real> read_npy_columns(Source& bytes, ColumnLength length);

}  // namespace bitspmv::io
