// New values for an updatable matrix. No address changes, and nothing is allocated.
#pragma once

#include "format/all_kinds.hpp"
#include "format/blocked_matrix.hpp"

namespace bitspmv::detail {

template <class Part, int parts, class Executor>
void copy_in_row_order(Executor& executor, const BlockedMatrix& matrix, const ValueWindow& window) {
  const Pattern rows{matrix.rows, matrix.cols, matrix.entries, matrix.updates.row_offsets};
  matrix.for_each_layout([&]<class Kind>(Kind, const auto& layout, std::int64_t first_code) {
    auto* const codes = static_cast<StoredParts<Part, parts>*>(matrix.codes.address_of(first_code));
    Kind::Builder::for_each_source(executor, layout, rows, ValueCopier<Part, parts>{window, codes});
  });
}

template <class Executor>
void update_codes(Executor& executor, const BlockedMatrix& matrix, const ValueWindow& window) {
  if (matrix.entries == 0) return;
  if (matrix.updates.sources.map.data != nullptr) {
    return gather_values(executor, matrix.updates.sources, window, matrix.codes.type,
                         matrix.codes.data);
  }
  // The codes are the given values, so only their size and alignment matter.
  with_number_type(window.type, [&]<class T>(T) {
    copy_in_row_order<decltype(real_part_of(T{})), is_complex_number<T> ? 2 : 1>(executor, matrix,
                                                                                 window);
  });
}

/// What a transposed plan is updated from.
inline ValueWindow forward_codes(const BlockedMatrix& forward, const BlockedMatrix& transposed) {
  return {forward.codes.data, transposed.updates.type, 0, forward.codes.count};
}

}  // namespace bitspmv::detail
