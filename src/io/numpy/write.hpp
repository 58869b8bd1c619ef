// Files that NumPy and SciPy load. Each result refers to the elements that it was given.
#pragma once

#include <cstdint>
#include <span>

#include "bitspmv/csr.hpp"
#include "io/sources/output.hpp"

namespace bitspmv::io {

/// An uncompressed .npz file in the format csr, of a matrix whose arrays fit together.
template <class T>
[[nodiscard]] Producer npz_bytes(const Csr<T>& matrix);

/// An .npy file of one dimension, or of two if `values` holds several columns, by rows.
template <class T>
[[nodiscard]] Producer npy_bytes(std::span<const T> values, std::int64_t cols = 1);

}  // namespace bitspmv::io
