#pragma once

#include "cuda/instances/warp_per_block.hpp"
#include "kernels/cuda/cached_segment.cuh"
#include "kernels/cuda/join.cuh"
#include "kernels/cuda/many/segment.cuh"
#include "kernels/cuda/segment.cuh"
#include "kernels/cuda/segment_scatter.cuh"

namespace bitspmv::detail {

struct Segments::GpuKernels {
  template <class T>
  using Walk = gpu::SegmentWalk<T>;

  template <class Codec, class AnyProduct, class T = typename AnyProduct::Value>
  static Launches<Segments, AnyProduct> forward(const SegmentLayout& layout) {
    using Usual = gpu::SegmentTuning<T, is_fused<AnyProduct>, false>;
    using Large = gpu::SegmentTuning<T, is_fused<AnyProduct>, true>;
    auto blocks = layout.windows == nullptr && !layout.streams
                      ? warp_per_block<Usual>(&gpu::segment_kernel<T, Codec, AnyProduct, Usual>)
                      : warp_per_block<Large>(&gpu::segment_kernel<T, Codec, AnyProduct, Large>);
    decltype(blocks) join{&gpu::join_kernel<T, AnyProduct>, gpu::join_cta_threads,
                          gpu::join_cta_threads, 0, EarlyReads::indices};
    if (layout.cache.columns != nullptr) {
      using Tuning = gpu::CachedSegmentTuning<T>;
      blocks = {&gpu::cached_segment_kernel<T, Codec, AnyProduct>, Tuning::cta_threads,
                layout.cache.range_blocks,
                Tuning::buffer_bytes + layout.cache.size * static_cast<int>(sizeof(T)),
                EarlyReads::anything};
      // Overlapping the cached kernel measured slower.
      join.early_reads = EarlyReads::anything;
    }
    if (layout.deferred_slots == 0) return {{blocks, layout.block_count}};
    return {{blocks, layout.block_count}, {join, layout.deferred_slots}};
  }

  template <class Codec, class T>
  static Launches<Segments, FusedProduct<T>> scatter(const SegmentLayout& layout) {
    using Tuning = gpu::SegmentScatterTuning<T>;
    return {{warp_per_block<Tuning>(&gpu::segment_scatter_kernel<T, Codec>), layout.block_count}};
  }
};

}  // namespace bitspmv::detail
