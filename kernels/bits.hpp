// Bit operations, for the host and for building tasks on a GPU.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "kernels/common.hpp"

namespace bitspmv::detail {

BITSPMV_TASK inline int count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#elif defined(__x86_64__) && !defined(__POPCNT__)
  // Without POPCNT the builtin is a library call, which costs an eighth of a tile build's time.
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return static_cast<int>(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The index of the lowest set bit. There must be one.
BITSPMV_TASK inline int lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

/// The bits of a float or a double. A float's fill the lower half.
template <class Real>
BITSPMV_TASK std::int64_t bits_of(Real value) {
  std::conditional_t<sizeof(Real) == 8, std::int64_t, std::uint32_t> bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

/// Its upper bits depend on all those of `bits`.
BITSPMV_TASK inline std::uint64_t hash_of(std::int64_t bits) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const auto word = static_cast<std::uint64_t>(bits);
  return (word ^ word >> 32) * golden_ratio;
}

}  // namespace bitspmv::detail
