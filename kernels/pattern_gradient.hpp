// The gradient of a product with respect to the matrix's values: L·Rᴴ, at the matrix's entries
// alone. It is also known as a sampled dense-dense product, or SDDMM.
#pragma once

#include <cstdint>

namespace bitspmv::detail {

/// result[e] ← Σⱼ left[rows[e], j] · conj(right[columns[e], j]), for j < width.
///
/// The entries may come in any order and repeat. Each has one owner, which adds its terms in a
/// fixed order, so the bits are the same on every run.
template <class T>
struct PatternGradient {
  std::int64_t entries = 0;
  const std::int32_t* rows = nullptr;
  const std::int32_t* columns = nullptr;
  std::int64_t width = 0;
  const T* left = nullptr;   ///< stored by rows, without gaps
  const T* right = nullptr;  ///< likewise
  T* result = nullptr;
};

}  // namespace bitspmv::detail
