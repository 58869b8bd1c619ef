// The gradient on the pattern, for a range of entries on one thread.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/complex.hpp"
#include "kernels/cpu/cache.hpp"
#include "kernels/pattern_gradient.hpp"

namespace bitspmv::detail::cpu {

/// Σⱼ left[j] · conj(right[j])
template <class T>
T dot_of_rows(const T* left, const T* right, std::int64_t width) {
  // Independent sums, which the compiler can keep in vector registers.
  constexpr int lanes = 8;
  T sum = 0;
  std::int64_t j = 0;
  if (width >= lanes) {
    std::array<T, lanes> sums{};
    for (; j + lanes <= width; j += lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        sums[lane] += left[j + lane] * conjugate_of(right[j + lane]);
      }
    }
    for (const T& part : sums) sum += part;
  }
  for (; j < width; ++j) sum += left[j] * conjugate_of(right[j]);
  return sum;
}

/// The start of a row. The hardware follows from there.
template <class T>
void prefetch_row(const T* row, std::int64_t width) {
  constexpr std::int64_t most = 4 * line_elements<T>;
  for (std::int64_t j = 0; j < std::min(width, most); j += line_elements<T>)
    __builtin_prefetch(row + j);
}

template <class T>
void pattern_gradient(const PatternGradient<T>& task, std::int64_t first, std::int64_t last) {
  // A graph's entries read rows at random, and this many take about as long as a miss does.
  constexpr std::int64_t entries_ahead = 8;
  // With short rows the core runs that far ahead by itself.
  const bool prefetches = task.width * sizeof(T) > cache_line_bytes;
  for (std::int64_t entry = first; entry < last; ++entry) {
    if (prefetches) {
      const std::int64_t later = std::min(entry + entries_ahead, last - 1);
      prefetch_row(task.left + task.rows[later] * task.width, task.width);
      prefetch_row(task.right + task.columns[later] * task.width, task.width);
    }
    task.result[entry] = dot_of_rows(task.left + task.rows[entry] * task.width,
                                     task.right + task.columns[entry] * task.width, task.width);
  }
}

}  // namespace bitspmv::detail::cpu
