// Lets one file hold kernels for an instruction set that the rest of the library does not assume.
//
// The linker keeps one copy of each inline function, so a shared one must never be compiled for
// such a set. This header therefore includes all shared code, and precedes BITSPMV_BEGIN_TARGET.
// Kernels include only it and each other, and define only templates on their `Pack`.
//
// A `Pack` is 8 lanes of its `Element`. It has:
//
//   broadcast(value)   load(elements or floats)   gather(base, indices)   store(elements)
//   load_where(elements, bits)     zeros in the other lanes; all 8 may be read
//   load_first(elements, count)    store_first(elements, count)   these touch no other element
//   blend(a, b, bits)              b in the lanes of `bits`, and a in the others
//   decode_windows(windows, codes, columns)   a segment's 256 columns
//   a * b   add_product(a, b)      itself + a·b
//   zero_unless(keeps, element)    keeps ? element : 0, without a branch
//   RowEnds(bitmap).restart(sums)  zeroes the lanes whose row ends at this step, and advances
//
// `is_of_avx512` tells the newer cores from the older ones, where they need different tuning.
//
// A `Pack` with `expands` set can spread packed values over the lanes of a mask, and also has:
//
//   add_cells(values, x, bits)     itself + value·x in the lanes of `bits`, which take consecutive
//                                  `values`; advances `values` past them
//   sum_each(packs)                lane i is the sum across pack i
//   has_one_code(codes, bitmap, code)   whether 32 bytes equal `code` wherever the bitmap is set
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kernels/cpu/accumulate.hpp"
#include "kernels/cpu/kernel_table.hpp"
#include "kernels/cpu/many/accumulate.hpp"
#include "kernels/cpu/row_ends.hpp"
#include "kernels/cpu/scatter.hpp"

#define BITSPMV_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define BITSPMV_BEGIN_TARGET(features) \
  BITSPMV_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define BITSPMV_END_TARGET BITSPMV_PRAGMA(clang attribute pop)
#else
#define BITSPMV_BEGIN_TARGET(features) \
  BITSPMV_PRAGMA(GCC push_options) BITSPMV_PRAGMA(GCC target(features))
#define BITSPMV_END_TARGET BITSPMV_PRAGMA(GCC pop_options)
#endif

// A kernel has all its steps inlined. With AddressSanitizer that takes five times as long to
// compile.
#ifdef __SANITIZE_ADDRESS__
#define BITSPMV_FLATTEN
#else
#define BITSPMV_FLATTEN [[gnu::flatten]]
#endif

namespace bitspmv::detail::cpu {

static_assert(pack_lanes == tile_side && pack_lanes == cpu_segment_lanes);

/// Prefetches `bytes` bytes from `now` + `distance` + `further`, which need not be a valid address.
/// Hardware prefetchers start too late, and stop at each page boundary.
template <int bytes, int distance = 3072>
[[gnu::always_inline]] inline void prefetch_ahead(const void* now, std::size_t further = 0) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(now) + distance + further;
  for (int offset = 0; offset < bytes; offset += cache_line_bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past its array.
    __builtin_prefetch(reinterpret_cast<const void*>(first + offset));
  }
}

/// Whether to prefetch the x of an ordered mesh, which is read nearly in sequence. That gains on a
/// Zen 5 once x is too large for a core's own cache, but costs a Zen 3 about 5%.
template <class Pack, class T>
[[gnu::always_inline]] inline bool prefetches_ordered_x(const Product<T>& product) {
  return Pack::is_of_avx512 && product.cols * static_cast<std::int64_t>(sizeof(T)) > cached_x_bytes;
}

/// x moves on more slowly than the values do, so its prefetches need not reach as far.
inline constexpr int x_prefetch_distance = 1024;

}  // namespace bitspmv::detail::cpu
