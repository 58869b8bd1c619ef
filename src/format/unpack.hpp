// From blocks back to entries: the transposed plan, the export to CSR and the diagonal.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/build.hpp"

namespace bitspmv::detail {

/// Lists one kind's entries in `entries`, from index `first` on, and returns their number. An
/// entry's source is the position of its code.
template <class Executor, class Layout>
std::int64_t list_entries(Executor& executor, const Layout layout, std::int64_t first_code,
                          const Reordering order, bool transposes, LooseEntries& entries,
                          std::int64_t first) {
  const PrefixSums counts =
      prefix_sums(executor, layout.block_count, [=] BITSPMV_TASK(std::int64_t block) {
        std::int64_t count = 0;
        layout.for_each_entry(block, [&](std::int32_t, std::int32_t, std::int64_t) { ++count; });
        return count;
      });
  const EntryKeys shape = entries.shape;
  std::uint64_t* const keys = entries.keys.data();
  const IndexWriter sources = entries.sources.writer();
  const std::int64_t* const entries_before = counts.before.data();
  executor.for_each_long(layout.block_count, [=] BITSPMV_TASK(std::int64_t block) {
    std::int64_t next = first + entries_before[block];
    layout.for_each_entry(block, [&](std::int32_t row, std::int32_t column, std::int64_t position) {
      keys[next] = shape.of(order.original(transposes ? column : row),
                            order.original(transposes ? row : column));
      sources.set(next++, first_code + position);
    });
  });
  return counts.total;
}

/// The matrix or its transpose. An entry's source is the position of its code.
template <class Executor>
SortedCsr unpack(Executor& executor, const BlockedMatrix& matrix, bool transposes) {
  const EntryKeys shape =
      transposes ? EntryKeys(matrix.cols, matrix.rows) : EntryKeys(matrix.rows, matrix.cols);
  LooseEntries entries =
      allocate_entries(executor, shape, matrix.entries, matrix.has_wide_positions);
  std::int64_t listed = 0;
  matrix.for_each_layout([&](auto, const auto& layout, std::int64_t first_code) {
    listed += list_entries(executor, layout, first_code, matrix.order, transposes, entries, listed);
  });
  return sort_entries(executor, std::move(entries));
}

/// The values of `csr`, from `unpack`.
template <class Executor>
Memory decode_values(Executor& executor, const SortedCsr& csr, const Codes codes) {
  Memory decoded = executor.allocate(csr.pattern.entries, value_bytes(codes.type));
  void* const values = decoded.get();
  const Indices positions = csr.order.reader();
  executor.for_each(csr.pattern.entries, [=] BITSPMV_TASK(std::int64_t entry) {
    codes.decode(positions[entry], values, entry);
  });
  return decoded;
}

/// The blocks of Aᵀ. A's codes are copied without decoding, both here and at each update, unless
/// their meaning depends on where they lie.
template <class Executor>
BlockedMatrix build_transposed(Executor& executor, const BlockedMatrix& matrix,
                               const Recipe& recipe) {
  const SortedCsr csr = unpack(executor, matrix, true);
  const Codes& codes = matrix.codes;
  if (matrix.plan.has_local_tables) {
    const Memory values = decode_values(executor, csr, codes);
    const ValueArray decoded{values.get(), static_cast<std::size_t>(matrix.entries), codes.type};
    return build_blocks(executor, csr.pattern, choose_coding(executor, decoded, codes.type, true),
                        matrix.entries, recipe);
  }
  const ValueCoding coding{.writer = {.codes = {codes.type, codes.given_type, codes.form},
                                      .values = codes.data,
                                      .copies_codes = true,
                                      .order = csr.order.reader()},
                           .table = matrix.table};
  BlockedMatrix transposed = build_blocks(executor, csr.pattern, coding, codes.count, recipe);
  // An updatable matrix is not compressed, so its codes are the values that were encoded.
  transposed.updates.type = codes.given_type;
  transposed.updates.given = codes.count;
  return transposed;
}

/// `out` may be in the executor's memory or in the host's.
template <class Executor>
void export_csr(Executor& executor, const BlockedMatrix& matrix, const CsrArrays& out) {
  const SortedCsr csr = unpack(executor, matrix, false);
  const Memory decoded = decode_values(executor, csr, matrix.codes);
  executor.copy(out.offsets, csr.own_offsets.data(), bytes_of(csr.own_offsets.memory));
  executor.copy(out.columns, csr.own_columns.data(), bytes_of(csr.own_columns.memory));
  executor.copy(out.values, decoded.get(), bytes_of(decoded));
}

template <class Executor, class Layout>
void copy_diagonal(Executor& executor, const Layout layout, const Codes codes,
                   std::int64_t first_code, const Reordering order, void* values) {
  executor.for_each_long(layout.block_count, [=] BITSPMV_TASK(std::int64_t block) {
    layout.for_each_entry(block, [&](std::int32_t row, std::int32_t column, std::int64_t position) {
      if (row == column) codes.decode(first_code + position, values, order.original(row));
    });
  });
}

template <class Executor>
void export_diagonal(Executor& executor, const BlockedMatrix& matrix, void* values) {
  const std::size_t length = std::min(matrix.rows, matrix.cols);
  executor.fill(values, 0, length * value_bytes(matrix.codes.type));
  matrix.for_each_layout([&](auto, const auto& layout, std::int64_t first_code) {
    copy_diagonal(executor, layout, matrix.codes, first_code, matrix.order, values);
  });
}

}  // namespace bitspmv::detail
