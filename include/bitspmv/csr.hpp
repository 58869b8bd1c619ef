// Compressed sparse rows: the form in which matrices enter and leave the library.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace bitspmv {

template <class I>
concept IndexType = std::integral<I> &&(sizeof(I) == 4 || sizeof(I) == 8);

/// A matrix in the caller's arrays. Row i holds the entries from `offsets[i] - base` up to
/// `offsets[i + 1] - base`, in any order; entries that share a column are summed.
template <class T, IndexType Index, IndexType Offset = Index>
struct CsrView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::span<const Offset> offsets{};  ///< rows + 1 of them, the first equal to `base`
  std::span<const Index> columns{};
  std::span<const T> values{};
  int base = 0;  ///< 0 or 1: what the offsets and the columns count from
};

/// A 0-based matrix that owns its arrays.
template <class T>
struct Csr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> offsets = std::vector<std::int64_t>(1);
  std::vector<std::int32_t> columns{};
  std::vector<T> values{};

  [[nodiscard]] std::int64_t entries() const { return static_cast<std::int64_t>(values.size()); }

  [[nodiscard]] CsrView<T, std::int32_t, std::int64_t> view() const {
    return {.rows = rows, .cols = cols, .offsets = offsets, .columns = columns, .values = values};
  }
};

}  // namespace bitspmv
