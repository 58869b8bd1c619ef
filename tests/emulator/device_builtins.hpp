// What nvcc gives to device code.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "tests/emulator/grid.hpp"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): the names are CUDA's.

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)

struct alignas(8) uint2 {
  unsigned x, y;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a < b ? b : a; }
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __clz(unsigned bits) { return std::countl_zero(bits); }
inline int __ffs(unsigned bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned source = selector >> (4 * i) & 7;
    result |= static_cast<unsigned>(bytes >> (8 * source) & 0xff) << (8 * i);
  }
  return result;
}

template <class T>
T __ldg(const T* address) {
  return *bitspmv::emulator::aligned(address);
}

template <class T>
T __ldca(const T* address) {
  return std::atomic_ref(*const_cast<T*>(address)).load(std::memory_order_relaxed);
}

inline void __syncthreads() { bitspmv::emulator::sync_cta(); }
inline void __syncwarp(unsigned mask = ~0U) { bitspmv::emulator::sync_warp(mask); }

inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return bitspmv::emulator::ballot(mask, vote);
}
inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline bool __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) == mask; }

inline int __reduce_min_sync(unsigned mask, int value) {
  return bitspmv::emulator::lowest(mask, value);
}

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned source, unsigned width = 32) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t));
  const unsigned first_of_group = threadIdx.x % 32 / width * width;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = bitspmv::emulator::shuffle(mask, bits, first_of_group + source % width);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, unsigned width = 32) {
  const unsigned lane = threadIdx.x % width;
  return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane, width);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, unsigned width = 32) {
  const unsigned lane = threadIdx.x % width;
  return __shfl_sync(mask, value, lane + distance < width ? lane + distance : lane, width);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flipped) {
  return __shfl_sync(mask, value, threadIdx.x ^ flipped);
}

// CUDA's atomics are relaxed: they must not order the accesses around them for ThreadSanitizer.

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

template <class T>
T atomicOr(T* address, std::type_identity_t<T> bits) {
  return std::atomic_ref(*bitspmv::emulator::aligned(address))
      .fetch_or(bits, std::memory_order_relaxed);
}

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  std::atomic_ref(*address).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
}

template <class T>
T atomicMin(T* address, std::type_identity_t<T> value) {
  const std::atomic_ref cell(*address);
  T old = cell.load(std::memory_order_relaxed);
  while (value < old && !cell.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
}

// NOLINTNEXTLINE(readability-non-const-parameter): written through the atomic_ref.
inline unsigned atomicInc(unsigned* address, unsigned limit) {
  const std::atomic_ref counter(*address);
  unsigned old = counter.load(std::memory_order_relaxed);
  while (
      !counter.compare_exchange_weak(old, old >= limit ? 0 : old + 1, std::memory_order_relaxed)) {
  }
  return old;
}

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
