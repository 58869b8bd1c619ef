// The sizes of a core's cache that the CPU's code is tuned for.
#pragma once

#include <cstdint>

namespace bitspmv::detail::cpu {

inline constexpr int cache_line_bytes = 64;

template <class T>
inline constexpr int line_elements = cache_line_bytes / sizeof(T);

/// About what a core's own cache holds.
inline constexpr std::int64_t cached_x_bytes = 1 << 20;

}  // namespace bitspmv::detail::cpu
