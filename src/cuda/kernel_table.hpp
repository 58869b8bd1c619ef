// The compiled kernels. Only kernel_table.cu needs nvcc.
#pragma once

#include <cstdint>

#include "bitspmv/plan.hpp"
#include "kernels/band_layout.hpp"
#include "kernels/common.hpp"
#include "kernels/segment_layout.hpp"
#include "kernels/tile_layout.hpp"
#include "kernels/values.hpp"

namespace bitspmv::detail {

template <class... Parameters>
struct Kernel {
  void (*function)(Parameters...);
  int cta_threads;
  int cta_items;  ///< blocks, slots or rows that one CTA takes
  int shared_bytes;
  bool starts_early = false;  ///< while the kernel before it in the stream is still running
};

template <class Layout, class T>
using BlockKernel = Kernel<Layout, ValueTable<T>, Product<T>>;

template <class T>
struct KernelTable {
  BlockKernel<TileLayout, T> tile;
  BlockKernel<BandLayout, T> band;
  BlockKernel<SegmentLayout, T> segment;
  BlockKernel<SegmentLayout, T> cached_segment;  ///< still without its range and its cache
  Kernel<const Join*, std::int32_t, Product<T>> join;
  Kernel<T*, std::int32_t, T> scale;
};

template <class T>
[[nodiscard]] KernelTable<T> kernels_for(ValueStorage storage);

}  // namespace bitspmv::detail
