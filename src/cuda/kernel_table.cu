#include "cuda/kernel_table.hpp"
#include "kernels/cuda/band.cuh"
#include "kernels/cuda/cached_segment.cuh"
#include "kernels/cuda/join.cuh"
#include "kernels/cuda/scale.cuh"
#include "kernels/cuda/segment.cuh"
#include "kernels/cuda/tile.cuh"

namespace bitspmv::detail {
namespace {

template <class Tuning, class Layout, class T>
BlockKernel<Layout, T> shaped(void (*function)(Layout, ValueTable<T>, Product<T>)) {
  constexpr int warps = Tuning::cta_threads / warp_lanes;
  return {function, Tuning::cta_threads, warps, warps * Tuning::warp_shared_bytes};
}

template <class T, class Code>
KernelTable<T> kernels_for_code() {
  return {shaped<gpu::TileTuning<T, Code>>(&gpu::tile_kernel<T, Code>),
          shaped<gpu::BandTuning<Code>>(&gpu::band_kernel<T, Code>),
          shaped<gpu::SegmentTuning<T>>(&gpu::segment_kernel<T, Code>),
          shaped<gpu::CachedSegmentTuning<T>>(&gpu::cached_segment_kernel<T, Code>),
          {&gpu::join_kernel<T>, gpu::join_cta_threads, gpu::join_cta_threads, 0},
          {&gpu::scale_kernel<T>, gpu::scale_cta_threads, gpu::scale_cta_threads, 0}};
}

}  // namespace

template <class T>
KernelTable<T> kernels_for(ValueStorage storage) {
  return with_code_type<T>(storage,
                           [](auto code) { return kernels_for_code<T, decltype(code)>(); });
}

template KernelTable<float> kernels_for(ValueStorage);
template KernelTable<double> kernels_for(ValueStorage);

}  // namespace bitspmv::detail
