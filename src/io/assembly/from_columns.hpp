// From compressed columns to sorted CSR.
#pragma once

#include <cstdint>
#include <vector>

#include "bitspmv/csr.hpp"

namespace bitspmv::io {

/// 0-based. The offsets have passed `check_offsets`, and end at the length of the other two arrays.
template <class T>
struct CompressedColumns {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> offsets{};
  std::vector<std::int32_t> row_indices{};
  std::vector<T> values{};
};

/// Checks every index, and sums duplicates in the order given. It holds twice the result's size.
template <class T>
[[nodiscard]] Csr<T> assemble_columns(CompressedColumns<T> given);

}  // namespace bitspmv::io
