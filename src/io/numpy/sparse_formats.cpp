#include "io/numpy/sparse_formats.hpp"

#include <algorithm>
#include <complex>
#include <span>
#include <utility>

#include "io/assembly/from_arrays.hpp"
#include "io/assembly/from_columns.hpp"
#include "io/assembly/scattering.hpp"
#include "io/messages.hpp"
#include "io/numpy/npy.hpp"
#include "io/value_types.hpp"

namespace bitspmv::io {
namespace {

/// `data` has that many dimensions, and along the first an element for each of the array `name`.
void check_data_shape(const SparseStructure& structure, std::size_t dimensions,
                      const std::string& name, std::size_t length) {
  const std::vector<std::int64_t>& shape = structure.data_shape;
  if (shape.size() == dimensions && std::cmp_equal(shape.front(), length)) return;
  throw Error("in the format " + structure.format + ", data of the shape " + as_tuple(shape) +
              " does not go with " + name + " of the length " + std::to_string(length));
}

/// How far apart `data`'s elements are along each dimension.
std::vector<std::int64_t> data_strides(const SparseStructure& structure) {
  const std::vector<std::int64_t>& shape = structure.data_shape;
  std::vector<std::int64_t> strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t step = 0; step < shape.size(); ++step) {
    const std::size_t axis = structure.is_data_in_fortran_order ? step : shape.size() - 1 - step;
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

/// csr and csc. SciPy allows the arrays to go on past the last offset.
template <class T>
Csr<T> from_compressed(SparseStructure& structure, std::vector<T>& data) {
  const bool is_by_rows = structure.format == "csr";
  check_data_shape(structure, 1, "indices", structure.indices.size());
  check_offsets(structure.indptr, is_by_rows ? structure.rows : structure.cols, std::ssize(data));
  data.resize(static_cast<std::size_t>(structure.indptr.back()));
  structure.indices.resize(data.size());
  if (is_by_rows) {
    return assemble_rows<T>({structure.rows, structure.cols, std::move(structure.indptr),
                             std::move(structure.indices), std::move(data)});
  }
  return assemble_columns<T>({structure.rows, structure.cols, std::move(structure.indptr),
                              std::move(structure.indices), std::move(data)});
}

template <class T>
Csr<T> from_coordinates(SparseStructure& structure, std::vector<T>& data) {
  check_data_shape(structure, 1, "row", structure.row.size());
  check_data_shape(structure, 1, "col", structure.col.size());
  return assemble_coordinates<T>({structure.rows, structure.cols, std::move(structure.row),
                                  std::move(structure.col), std::move(data)});
}

/// bsr is csr whose entries are dense blocks: data[block, i, j].
template <class T>
Csr<T> from_blocks(const SparseStructure& structure, const std::vector<T>& data) {
  check_data_shape(structure, 3, "indices", structure.indices.size());
  const std::int64_t height = structure.data_shape[1];
  const std::int64_t width = structure.data_shape[2];
  if (height == 0 || width == 0 || structure.rows % height != 0 || structure.cols % width != 0) {
    throw Error("blocks of " + shape(height, width) + " do not divide a " +
                shape(structure.rows, structure.cols) + " matrix");
  }
  const std::vector<std::int64_t>& indptr = structure.indptr;
  check_offsets(indptr, structure.rows / height, std::ssize(structure.indices));
  check_indices(std::span(structure.indices).first(indptr.back()), structure.cols / width,
                "block column");

  const std::vector<std::int64_t> strides = data_strides(structure);
  Csr<T> csr = allocate_csr<T>(structure.rows, structure.cols, indptr.back() * height * width);
  std::int64_t entry = 0;
  for (std::int64_t row = 0; row < csr.rows; ++row) {
    const std::int64_t block_row = row / height;
    const std::int64_t i = row % height;
    for (std::int64_t block = indptr[block_row]; block < indptr[block_row + 1]; ++block) {
      for (std::int64_t j = 0; j < width; ++j, ++entry) {
        csr.columns[entry] = static_cast<std::int32_t>(structure.indices[block] * width + j);
        csr.values[entry] = data[block * strides[0] + i * strides[1] + j * strides[2]];
      }
    }
    csr.offsets[row + 1] = entry;
  }
  return assemble_rows(std::move(csr));
}

/// In dia, data[k, j] is the entry (j − offsets[k], j), where the matrix has that place.
template <class T>
Csr<T> from_diagonals(const SparseStructure& structure, const std::vector<T>& data) {
  check_data_shape(structure, 2, "offsets", structure.offsets.size());
  const std::vector<std::int64_t> strides = data_strides(structure);
  const std::int64_t columns = std::min(structure.cols, structure.data_shape[1]);
  const auto for_each_entry = [&](const auto& visit) {
    for (std::int64_t k = 0; k < std::ssize(structure.offsets); ++k) {
      const std::int64_t offset = std::clamp(structure.offsets[k], -structure.rows, structure.cols);
      const std::int64_t end = std::min(columns, structure.rows + offset);
      for (std::int64_t j = std::max<std::int64_t>(offset, 0); j < end; ++j) {
        const T value = data[k * strides[0] + j * strides[1]];
        if (value != T{}) visit(j - offset, j, value);
      }
    }
  };
  std::int64_t entries = 0;
  for_each_entry([&](std::int64_t, std::int64_t, T) { ++entries; });
  Csr<T> csr = allocate_csr<T>(structure.rows, structure.cols, entries);
  // next[r] is first row r's length, then the place of its next entry, and so at last its end.
  const std::span<std::int64_t> next = std::span(csr.offsets).subspan(1);
  for_each_entry([&](std::int64_t row, std::int64_t, T) { ++next[row]; });
  std::int64_t start = 0;
  for (std::int64_t& length : next) start += std::exchange(length, start);
  for_each_entry([&](std::int64_t row, std::int64_t column, T value) {
    csr.columns[next[row]] = static_cast<std::int32_t>(column);
    csr.values[next[row]++] = value;
  });
  return assemble_rows(std::move(csr));
}

}  // namespace

template <class T>
Csr<T> assemble_sparse(SparseStructure structure, std::vector<T> data) {
  if (structure.format == "coo") return from_coordinates(structure, data);
  if (structure.format == "bsr") return from_blocks(structure, data);
  if (structure.format == "dia") return from_diagonals(structure, data);
  return from_compressed(structure, data);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T) template Csr<T> assemble_sparse(SparseStructure, std::vector<T>);
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv::io
