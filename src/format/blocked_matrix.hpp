// A matrix in bitmap-blocked form, in host memory.
#pragma once

#include <cstdint>

#include "bitspmv/matrix.hpp"
#include "format/build_context.hpp"
#include "format/host_arrays.hpp"
#include "kernels/band_layout.hpp"
#include "kernels/segment_layout.hpp"
#include "kernels/tile_layout.hpp"
#include "kernels/values.hpp"

namespace bitspmv::detail {

/// All that the kernels read. It owns nothing.
template <class T>
struct Layouts {
  TileLayout tile{};
  BandLayout band{};
  SegmentLayout segment{};
  ValueTable<T> table{};
};

template <class T>
struct BlockedMatrix {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::int64_t entries = 0;
  Plan plan;
  Layouts<T> layouts;
  ScratchSize scratch;
  HostArrays arrays;
};

/// Checks, plans and builds, laid out for `options.device`.
template <class T>
[[nodiscard]] BlockedMatrix<T> build_blocked(const AnyCsrView<T>& csr, const BuildOptions& options,
                                             CacheRoom cache_room = {});

}  // namespace bitspmv::detail
