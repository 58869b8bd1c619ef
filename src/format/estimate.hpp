#pragma once

#include <cstdint>

#include "bitspmv/csr.hpp"
#include "bitspmv/options.hpp"

namespace bitspmv::detail {

/// About what `plan().bytes` would be, without building anything.
template <class T>
[[nodiscard]] std::int64_t planned_bytes(const Csr<T>& csr, const BuildOptions& options);

}  // namespace bitspmv::detail
