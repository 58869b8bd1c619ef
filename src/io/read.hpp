// The reader behind the public functions, with the hooks that the programs need.
//
//   bytes ── unpack ──▶ content ── a format's reader ──▶ FoundMatrix ── assembly/ ──▶ CSR
//      sources/, archives/         over text/ or binary/
//
// A format has a folder of its own, and the shared folders include none of its headers.
#pragma once

#include "bitspmv/read_matrix.hpp"
#include "io/columns.hpp"
#include "io/found_matrix.hpp"
#include "io/sources/input.hpp"

namespace bitspmv::io {

struct ReadRequest {
  ReadOptions options{};
  bool takes_only_matrix_market = false;
  bool takes_complex = true;
  ColumnLength column_length{};  ///< for `read_columns`
};

/// Reads a file of any format that the request takes.
template <class Real>
[[nodiscard]] FoundMatrix<Real> find_matrix(const Input& input, const ReadRequest& request = {});

/// One vector, which `check` sees, or several of the request's `column_length`.
template <class Real>
[[nodiscard]] Columns<Real> read_columns(const Input& input, const ReadRequest& request,
                                         const LengthCheck& check);

template <class Real>
[[nodiscard]] EitherVector<Real> read_either_vector(const Input& input,
                                                    const ReadRequest& request = {},
                                                    const LengthCheck& check = {}) {
  return read_columns<Real>(input, request, check).values;
}

}  // namespace bitspmv::io
