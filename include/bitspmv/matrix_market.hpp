// Matrix Market files, plain or compressed.
#pragma once

#include <filesystem>

#include "bitspmv/csr.hpp"

namespace bitspmv {

/// The whole matrix: symmetry expanded, each row sorted, duplicates summed in file order.
template <class T>
[[nodiscard]] Csr<T> read_matrix_market(const std::filesystem::path& path);

}  // namespace bitspmv
