#include "io/numpy/write.hpp"

#include <array>
#include <bit>
#include <complex>
#include <string>
#include <type_traits>
#include <vector>

#include "io/numpy/npy.hpp"
#include "io/numpy/zip.hpp"
#include "io/value_types.hpp"

namespace bitspmv::io {
namespace {

template <class T>
ZipMember array_member(const std::string& name, std::span<const T> array, std::int64_t cols = 1) {
  std::string dtype = std::endian::native == std::endian::big ? ">" : "<";
  if constexpr (std::is_integral_v<T>) {
    dtype += 'i';
  } else {
    dtype += is_complex<T> ? 'c' : 'f';
  }
  std::vector<std::int64_t> shape{std::ssize(array) / cols};
  if (cols > 1) shape.push_back(cols);
  return {name,
          npy_header_bytes(dtype + std::to_string(sizeof(T)), shape),
          {reinterpret_cast<const char*>(array.data()), array.size_bytes()}};
}

}  // namespace

template <class T>
Producer npz_bytes(const Csr<T>& matrix) {
  return [&matrix](const Sink& sink) {
    const std::array shape = {matrix.rows, matrix.cols};
    write_zip({array_member<std::int32_t>("indices.npy", matrix.columns),
               array_member<std::int64_t>("indptr.npy", matrix.offsets),
               {"format.npy", npy_header_bytes("|S3", {}), "csr"},
               array_member<std::int64_t>("shape.npy", shape),
               array_member<T>("data.npy", matrix.values)},
              sink);
  };
}

template <class T>
Producer npy_bytes(std::span<const T> values, std::int64_t cols) {
  return [array = array_member("", values, cols)](const Sink& sink) {
    sink(array.header);
    sink(array.body);
  };
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T)                \
  template Producer npz_bytes(const Csr<T>&); \
  template Producer npy_bytes(std::span<const T>, std::int64_t);
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv::io
