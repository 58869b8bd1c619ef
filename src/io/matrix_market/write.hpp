// Matrix Market text whose numbers read back exactly.
#pragma once

#include <cstdint>
#include <span>

#include "bitspmv/csr.hpp"
#include "io/sources/output.hpp"

namespace bitspmv::io {

/// A general coordinate file. Throws at once if the matrix's arrays do not fit together.
/// The result refers to `matrix`.
template <class T>
[[nodiscard]] Producer matrix_text(const Csr<T>& matrix);

/// An array of the columns that `values` holds, by rows. The result refers to them.
template <class T>
[[nodiscard]] Producer vector_text(std::span<const T> values, std::int64_t cols = 1);

}  // namespace bitspmv::io
