// What every block kind shares, on the host and on the device.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define BITSPMV_HOST_DEVICE __host__ __device__
#else
#define BITSPMV_HOST_DEVICE
#endif

namespace bitspmv::detail {

inline constexpr int warp_lanes = 32;

/// Rows that get one kind of block. Enough that the last, part-filled segment of a panel costs
/// little even at two entries a row.
inline constexpr int panel_rows = 2048;

template <class I>
BITSPMV_HOST_DEVICE constexpr I divide_up(I count, I divisor) {
  return (count + divisor - 1) / divisor;
}

/// The operands of y ← α·A·x + β·y, as a kernel sees them.
template <class T>
struct Product {
  const T* x;
  T* y;
  T alpha;
  T beta;
  std::int32_t rows;
  std::int32_t cols;
  bool atomic;              ///< y already holds β·y, and blocks add into it
  T* partials;              ///< scratch: the slots of `joins.hpp`
  std::uint32_t* arrivals;  ///< scratch: a counter for each slot, zero between products
};

}  // namespace bitspmv::detail
