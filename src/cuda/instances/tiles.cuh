#pragma once

#include "cuda/instances/warp_per_block.hpp"
#include "kernels/cuda/many/tile.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/cuda/tile_scatter.cuh"

namespace bitspmv::detail {

struct Tiles::GpuKernels {
  template <class T>
  using Walk = gpu::TileWalk<T>;

  template <class Codec, class AnyProduct, class T = typename AnyProduct::Value>
  static Launches<Tiles, AnyProduct> forward(const TileLayout& layout) {
    using Tuning = gpu::TileTuning<T, Codec, is_fused<AnyProduct>>;
    return {{warp_per_block<Tuning>(&gpu::tile_kernel<T, Codec, AnyProduct>), layout.block_count}};
  }

  template <class Codec, class T>
  static Launches<Tiles, FusedProduct<T>> scatter(const TileLayout& layout) {
    using Tuning = gpu::TileScatterTuning<T>;
    return {{warp_per_block<Tuning>(&gpu::tile_scatter_kernel<T, Codec>), layout.block_count}};
  }
};

}  // namespace bitspmv::detail
