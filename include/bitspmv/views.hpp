// Matrices in the caller's arrays. Entries may come in any order, and those in one place are
// summed.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include "bitspmv/detail/require_cxx20.hpp"

namespace bitspmv {

template <class I>
concept IndexType = std::integral<I> &&(sizeof(I) == 4 || sizeof(I) == 8);

/// Other than `general`, the arrays hold the diagonal and one triangle, the lower or the upper.
enum class Symmetry {
  general,
  symmetric,  ///< the other triangle is its mirror image
  hermitian,  ///< the other triangle is its conjugated mirror image
};

/// Row i holds the entries from `offsets[i] - base` up to `offsets[i + 1] - base`.
template <class T, IndexType Index, IndexType Offset = Index>
struct CsrView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::span<const Offset> offsets{};  ///< rows + 1 of them, the first equal to `base`
  std::span<const Index> columns{};
  std::span<const T> values{};
  int base = 0;  ///< 0 or 1: what the offsets and the indices count from
  Symmetry symmetry = Symmetry::general;
};

/// Column j holds the entries from `offsets[j] - base` up to `offsets[j + 1] - base`.
template <class T, IndexType Index, IndexType Offset = Index>
struct CscView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::span<const Offset> offsets{};  ///< cols + 1 of them, the first equal to `base`
  std::span<const Index> row_indices{};
  std::span<const T> values{};
  int base = 0;
  Symmetry symmetry = Symmetry::general;
};

/// Entry k lies in row `row_indices[k] - base` and column `columns[k] - base`.
template <class T, IndexType Index>
struct CooView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::span<const Index> row_indices{};
  std::span<const Index> columns{};
  std::span<const T> values{};
  int base = 0;
  Symmetry symmetry = Symmetry::general;
};

}  // namespace bitspmv
