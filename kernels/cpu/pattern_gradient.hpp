// The gradient on the pattern, for a range of entries on one thread.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/complex.hpp"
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

template <class T>
void pattern_gradient(const PatternGradient<T>& task, std::int64_t first, std::int64_t last) {
  for (std::int64_t entry = first; entry < last; ++entry) {
    task.result[entry] = dot_of_rows(task.left + task.rows[entry] * task.width,
                                     task.right + task.columns[entry] * task.width, task.width);
  }
}

}  // namespace bitspmv::detail::cpu
