// The gradient on the pattern. Each lane owns one entry, so a long row costs no more than short
// ones. Lanes form groups, which take their members' entries in turn and read the two dense rows in
// one piece. With groups of 4:
//
//   lane               0  1  2  3  4  5  6  7  …
//   entry in turn 0    0  0  0  0  4  4  4  4  …
//   entry in turn 1    1  1  1  1  5  5  5  5  …
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/tasks.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/pattern_gradient.hpp"

namespace bitspmv::detail::gpu {

inline constexpr int gradient_cta_threads = 128;
/// More loads in flight for each lane, and fewer shuffles for each entry.
inline constexpr int gradient_loads_per_lane = 2;

/// The elements of one load.
template <class T, int count>
struct alignas(count == 1 ? alignof(T) : count * sizeof(T)) RowPiece {
  T elements[count];
};

/// One member's share of Σⱼ left[j] · conj(right[j]).
template <int count, class T>
__device__ __forceinline__ T share_of_dot(const T* left, const T* right, std::int64_t width,
                                          int member, int group_lanes) {
  using Piece = RowPiece<T, count>;
  T sum = 0;
#pragma unroll gradient_loads_per_lane
  for (std::int64_t j = member * count; j < width; j += group_lanes * count) {
    const Piece of_left = *reinterpret_cast<const Piece*>(left + j);
    const Piece of_right = *reinterpret_cast<const Piece*>(right + j);
#pragma unroll
    for (int k = 0; k < count; ++k) sum += of_left.elements[k] * conjugate_of(of_right.elements[k]);
  }
  return sum;
}

/// `group_lanes` is a power of two, and every dense row is a whole number of aligned pieces.
template <class T, int count>
__global__ void __launch_bounds__(gradient_cta_threads)
    pattern_gradient_kernel(const PatternGradient<T> task, int group_lanes) {
  const std::int64_t entry = thread_in_grid();
  // Lanes beyond the end must join the shuffles, so they repeat the last entry.
  const std::int64_t present = entry < task.entries ? entry : task.entries - 1;
  const std::int32_t row = task.rows[present];
  const std::int32_t column = task.columns[present];
  const int member = lane_id() & (group_lanes - 1);

  T own = 0;
  for (int turn = 0; turn < group_lanes; ++turn) {
    const int owner = lane_id() - member + turn;
    const T* const left = task.left + shuffle(row, owner) * task.width;
    const T* const right = task.right + shuffle(column, owner) * task.width;
    T sum = share_of_dot<count>(left, right, task.width, member, group_lanes);
    for (int distance = 1; distance < group_lanes; distance *= 2) sum += shuffle_xor(sum, distance);
    if (turn == member) own = sum;
  }
  if (entry < task.entries) task.result[entry] = own;
}

}  // namespace bitspmv::detail::gpu
