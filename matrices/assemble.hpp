// Builds a Csr in parallel from a function that lists one row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

#include "bitspmv/csr.hpp"
#include "support/parallel.hpp"

namespace bitspmv::generators {

/// Calls `body(i)` for each i in [0, count) on all threads, in pieces small enough to even out.
template <class Body>
void in_parallel(std::int64_t count, const Body& body) {
  const std::int64_t grain = std::clamp<std::int64_t>(count / 1024, 1, std::int64_t{1} << 18);
  detail::for_each_index(count, grain, detail::thread_count(0), body);
}

/// `size` zeros. Page faults are most of a large vector's cost, so all threads take them first.
template <class T>
[[nodiscard]] std::vector<T> zeros(std::int64_t size) {
  static_assert(std::is_arithmetic_v<T>);
  constexpr std::int64_t per_page = 4096 / sizeof(T);
  std::vector<T> array;
  array.reserve(static_cast<std::size_t>(size));
  volatile T* const storage = array.data();
  detail::for_each_index(size / per_page, 512, detail::thread_count(0),
                         [&](std::int64_t page) { storage[page * per_page] = 0; });
  array.resize(static_cast<std::size_t>(size));
  return array;
}

/// `list_row(row, add)` calls `add(column, value)` for each entry of the row, in ascending order.
/// It runs twice for each row: to count, and to fill.
template <class ListRow>
[[nodiscard]] Csr<double> assemble(std::int64_t rows, std::int64_t cols, const ListRow& list_row) {
  Csr<double> matrix{.rows = rows, .cols = cols, .offsets = zeros<std::int64_t>(rows + 1)};
  in_parallel(rows, [&](std::int64_t row) {
    std::int64_t count = 0;
    list_row(row, [&](std::int64_t, double) { ++count; });
    matrix.offsets[row + 1] = count;
  });
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  matrix.columns = zeros<std::int32_t>(matrix.offsets.back());
  matrix.values = zeros<double>(matrix.offsets.back());
  in_parallel(rows, [&](std::int64_t row) {
    std::int64_t next = matrix.offsets[row];
    list_row(row, [&](std::int64_t column, double value) {
      matrix.columns[next] = static_cast<std::int32_t>(column);
      matrix.values[next++] = value;
    });
  });
  return matrix;
}

}  // namespace bitspmv::generators
