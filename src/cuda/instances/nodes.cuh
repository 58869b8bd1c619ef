#pragma once

#include "cuda/instances/warp_per_block.hpp"
#include "kernels/cuda/entry_scatter.cuh"
#include "kernels/cuda/many/node.cuh"
#include "kernels/cuda/node.cuh"

namespace bitspmv::detail {

struct Nodes::GpuKernels {
  template <class T>
  using Walk = gpu::NodeWalk<T>;

  template <class Codec, class AnyProduct, class T = typename AnyProduct::Value>
  static Launches<Nodes, AnyProduct> forward(const NodeLayout& layout) {
    using Tuning = gpu::NodeTuning<T>;
    return {{warp_per_block<Tuning>(&gpu::node_kernel<T, Codec, AnyProduct>), layout.block_count}};
  }

  template <class Codec, class T>
  static Launches<Nodes, FusedProduct<T>> scatter(const NodeLayout& layout) {
    constexpr int threads = gpu::entry_scatter_cta_threads;
    return {{{&gpu::entry_scatter_kernel<NodeLayout, T, Codec>, threads, threads, 0,
              EarlyReads::anything},
             layout.block_count}};
  }
};

}  // namespace bitspmv::detail
