// Defines each kind's `GpuKernels`, which has three templates:
//
//   forward<Codec, AnyProduct>(layout)   the `Launches` of y ← epilogue(A·x)
//   scatter<Codec, T>(layout)            those of y += α·Aᵀ·x
//   Walk<T>                              goes through a block's rows, for several vectors
//
// Several files instantiate what is here, so that they compile side by side.
#pragma once

#include "cuda/instances/bands.cuh"
#include "cuda/instances/nodes.cuh"
#include "cuda/instances/segments.cuh"
#include "cuda/instances/tiles.cuh"

namespace bitspmv::detail {

/// `launches_of(kind, codec)` for each kind that has blocks.
template <class AnyProduct, class LaunchesOf>
MatrixLaunches<AnyProduct> collect_launches(const Layouts& layouts, CodecId id,
                                            const LaunchesOf& launches_of) {
  MatrixLaunches<AnyProduct> launches;
  with_codec<typename AnyProduct::Value>(id, [&](auto codec) {
    Kinds::for_each([&](auto kind) {
      if (layouts[kind].block_count > 0) launches[kind] = launches_of(kind, codec);
    });
  });
  return launches;
}

template <class AnyProduct>
MatrixLaunches<AnyProduct> forward_launches(const Layouts& layouts, CodecId codec) {
  return collect_launches<AnyProduct>(
      layouts, codec, [&]<class Kind, class Codec>(Kind kind, Codec) {
        return Kind::GpuKernels::template forward<Codec, AnyProduct>(layouts[kind]);
      });
}

template <class T>
MatrixLaunches<FusedProduct<T>> scatter_launches(const Layouts& layouts, CodecId codec) {
  return collect_launches<FusedProduct<T>>(
      layouts, codec, [&]<class Kind, class Codec>(Kind kind, Codec) {
        return Kind::GpuKernels::template scatter<Codec, T>(layouts[kind]);
      });
}

}  // namespace bitspmv::detail
