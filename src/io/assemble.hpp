// From the entries that a file lists to the matrix or the vector that it means.
#pragma once

#include <vector>

#include "bitspmv/csr.hpp"
#include "io/body.hpp"
#include "io/header.hpp"

namespace bitspmv::io {

/// Expands the symmetry, sorts each row and sums duplicates in file order. An array's zeros are
/// left out; zeros that a coordinate file lists are kept.
template <class T>
[[nodiscard]] Csr<T> assemble_matrix(const Header& header, Body<T> body);

/// For a header of one column or one row.
template <class T>
[[nodiscard]] std::vector<T> assemble_vector(const Header& header, const Body<T>& body);

}  // namespace bitspmv::io
