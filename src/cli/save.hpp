// A result goes out in the format that its file's name promises.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "bitspmv/csr.hpp"
#include "cli/files.hpp"
#include "io/file_names.hpp"
#include "io/matrix_market/write.hpp"
#include "io/messages.hpp"
#include "io/numpy/write.hpp"

namespace bitspmv::cli {

[[nodiscard]] inline std::string extension_of(const std::string& name) {
  return io::lower_case(std::filesystem::path(name).extension().string());
}

template <class T>
void save_matrix(const std::string& name, const Csr<T>& matrix) {
  write_output(name,
               extension_of(name) == ".npz" ? io::npz_bytes(matrix) : io::matrix_text(matrix));
}

/// `values` holds the columns by rows.
template <class T>
void save_columns(const std::string& name, std::span<const T> values, std::int64_t cols) {
  write_output(name, extension_of(name) == ".npy" ? io::npy_bytes(values, cols)
                                                  : io::vector_text(values, cols));
}

}  // namespace bitspmv::cli
