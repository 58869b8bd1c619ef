// What every block kind shares, on the host and on the device.
#pragma once

// BITSPMV_TASK marks the building tasks of src/executor, and what only they call. nvcc compiles
// them for the GPU alone, and the host's compiler for the host.
#ifdef __CUDACC__
#define BITSPMV_HOST_DEVICE __host__ __device__
#define BITSPMV_TASK __device__
#else
#define BITSPMV_HOST_DEVICE
#define BITSPMV_TASK
#endif

namespace bitspmv::detail {

inline constexpr int warp_lanes = 32;

/// A panel's rows all use one kind of block. It is tall enough that its last, part-filled segment
/// wastes little, even at two entries a row. Every strip's height divides it: 8, 30 and 32.
inline constexpr int panel_rows = 1920;

template <class I>
BITSPMV_HOST_DEVICE constexpr I divide_up(I count, I divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace bitspmv::detail
