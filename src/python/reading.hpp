// Matrix Market files for the Python package. Both return (shape, offsets, columns, values), real
// or complex as the file says, in single or double precision.
#pragma once

#include <nanobind/nanobind.h>

namespace bitspmv::python {

[[nodiscard]] nanobind::tuple read_file(const nanobind::bytes& path, bool single);
[[nodiscard]] nanobind::tuple read_bytes(const nanobind::bytes& content,
                                         const nanobind::bytes& name, bool single);

}  // namespace bitspmv::python
