// A NumPy array without gaps, through the buffer protocol, which is the quickest way to its
// address.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>

#include "bitspmv/detail/any_view.hpp"
#include "format/values/value_types.hpp"
#include "python/engine.hpp"

namespace bitspmv::python {

/// Making and destroying one needs the GIL.
class HostArray {
 public:
  enum class Access { read, write };

  HostArray(nanobind::handle array, Access access) {
    // No format: NumPy takes longer to write one than the caller does to compare dtypes.
    const int flags = PyBUF_ANY_CONTIGUOUS | (access == Access::write ? PyBUF_WRITABLE : 0);
    is_held_ = PyObject_GetBuffer(array.ptr(), &buffer_, flags) == 0;
    if (!is_held_) PyErr_Clear();
  }
  HostArray(const HostArray&) = delete;
  HostArray& operator=(const HostArray&) = delete;
  ~HostArray() {
    if (is_held_) PyBuffer_Release(&buffer_);
  }

  /// How many aligned vectors of `size` elements it is; 0 if it is anything else. Its elements must
  /// be of `type`.
  [[nodiscard]] std::int64_t vectors(std::int64_t size, detail::ValueType type) const {
    const bool fits = is_held_ && (dimensions() == 1 || dimensions() == 2) &&
                      buffer_.shape[0] == size && buffer_.itemsize == detail::value_bytes(type) &&
                      reinterpret_cast<std::uintptr_t>(buffer_.buf) % detail::part_bytes(type) == 0;
    if (!fits) return 0;
    return dimensions() == 1 ? 1 : buffer_.shape[1];
  }

  [[nodiscard]] int dimensions() const { return buffer_.ndim; }
  [[nodiscard]] void* data() const { return buffer_.buf; }
  [[nodiscard]] Columns columns() const {
    return {data(), PyBuffer_IsContiguous(&buffer_, 'C') ? Order::row_major : Order::column_major};
  }

 private:
  Py_buffer buffer_{};
  bool is_held_ = false;
};

}  // namespace bitspmv::python
