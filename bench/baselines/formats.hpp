// The layouts that the baselines read, made on the host from sorted CSR.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/baselines/baseline.hpp"

namespace bitspmv::bench {

/// `matrix.offsets` in 32 bits. Throws `Error` if they do not fit.
template <class T>
[[nodiscard]] std::vector<std::int32_t> narrow_offsets(const Csr<T>& matrix);

template <class T>
struct SparseArrays {
  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> columns;
  std::vector<T> values;
};

inline constexpr int slice_rows = 32;

/// Sliced-ELL: entry k of a slice's row r lies at offsets[slice] + 32·k + r. Each slice, the last
/// one too, is padded to 32 times its longest row, with column −1 and value 0.
/// Nothing if that would take 2.5 times the entries or more.
template <class T>
[[nodiscard]] std::optional<SparseArrays<T>> to_sliced_ell(const NarrowCsr<T>& a);

/// The largest side from 2 to 8 at which `a` consists of full, aligned square blocks.
template <class T>
[[nodiscard]] std::optional<int> exact_block_side(const NarrowCsr<T>& a);

enum class BlockOrder { row_major, column_major };

/// BSR, for a side that `exact_block_side` gave. Offsets and columns count blocks.
template <class T>
[[nodiscard]] SparseArrays<T> to_bsr(const NarrowCsr<T>& a, int side, BlockOrder order);

}  // namespace bitspmv::bench
