// The first and the last step of a product with a reordered matrix. Both read at random and write
// in order, a warp for each `restored_rows` elements.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/arrangement.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/write.cuh"

namespace bitspmv::detail::gpu {

inline constexpr int reordering_cta_threads = 256;
inline constexpr int reordering_lane_rows = restored_rows / warp_lanes;

/// Calls `store(i, from[indices[i]])` for this lane's share of the i below `count`.
template <class T, class Store>
__device__ __forceinline__ void pick_elements(const std::int32_t* indices, const T* from,
                                              std::int32_t count, const Store& store) {
  trigger_dependent_launch();
  const unsigned first = warp_in_grid<reordering_cta_threads>() * restored_rows + lane_id();
  const auto is_inside = [&](int k) {
    return first + k * warp_lanes < static_cast<unsigned>(count);
  };
  std::int32_t picked[reordering_lane_rows] = {};
#pragma unroll
  for (int k = 0; k < reordering_lane_rows; ++k) {
    if (is_inside(k)) picked[k] = load<Reads::streaming>(indices + first + k * warp_lanes);
  }
  grid_dependency_sync();
  T elements[reordering_lane_rows];
#pragma unroll
  for (int k = 0; k < reordering_lane_rows; ++k) elements[k] = from[picked[k]];
#pragma unroll
  for (int k = 0; k < reordering_lane_rows; ++k) {
    if (is_inside(k)) store(first + k * warp_lanes, elements[k]);
  }
}

/// reordered ← P·x
template <class T>
__global__ void __launch_bounds__(reordering_cta_threads, 1)
    reorder_kernel(const Reordering order, T* reordered, const FusedProduct<T> product) {
  pick_elements(order.originals, product.x, product.cols,
                [&](unsigned i, T element) { reordered[i] = element; });
}

/// y ← epilogue(Pᵀ·sums)
template <class T>
__global__ void __launch_bounds__(reordering_cta_threads, 1)
    restore_kernel(const Reordering order, const T* sums, const FusedProduct<T> product) {
  Term<T> terms = 0;
  pick_elements(order.places, sums, product.rows, [&](unsigned row, T sum) {
    terms += write_row(product, row, sum, load_operand(product, row, true));
  });
  const std::int64_t warp = warp_in_grid<reordering_cta_threads>();
  if (warp * restored_rows < product.rows) leave_terms<warp_lanes>(product, warp, terms);
}

}  // namespace bitspmv::detail::gpu
