#pragma once

#include "cuda/instances/warp_per_block.hpp"
#include "kernels/cuda/band.cuh"
#include "kernels/cuda/band_scatter.cuh"
#include "kernels/cuda/many/band.cuh"
#include "kernels/cuda/mirrored_band.cuh"

namespace bitspmv::detail {

struct Bands::GpuKernels {
  template <class T>
  using Walk = gpu::BandWalk<T>;

  template <class Codec, class AnyProduct, class T = typename AnyProduct::Value>
  static Launches<Bands, AnyProduct> forward(const BandLayout& layout) {
    if constexpr (has_large_codes<Codec>) {
      using Mirrored = gpu::MirroredBandTuning<T, is_fused<AnyProduct>>;
      if (layout.places != nullptr) {
        return {{warp_per_block<Mirrored>(&gpu::mirrored_band_kernel<T, Codec, AnyProduct>),
                 layout.block_count}};
      }
    }
    using Tuning = gpu::BandTuning<Codec, is_fused<AnyProduct>>;
    return {{warp_per_block<Tuning>(&gpu::band_kernel<T, Codec, AnyProduct>), layout.block_count}};
  }

  /// An atomic matrix is never mirrored.
  template <class Codec, class T>
  static Launches<Bands, FusedProduct<T>> scatter(const BandLayout& layout) {
    using Tuning = gpu::BandScatterTuning<T>;
    return {{warp_per_block<Tuning>(&gpu::band_scatter_kernel<T, Codec>), layout.block_count}};
  }
};

}  // namespace bitspmv::detail
