// Hides the library's header of this name, which is the only one that needs nvcc.
#pragma once

#include <cuda_runtime.h>

#include <atomic>

#include "tests/emulator/fibers.hpp"

namespace bitspmv::detail::gpu {

inline constexpr int max_resident_warps = 48;
inline constexpr bool is_blackwell = false;

using emulator::shared_memory;

template <class Element>
const Element* in_register(const Element* pointer) {
  return pointer;
}

enum class Reads { cached, streaming };

template <Reads, class Word>
Word load(const Word* address) {
  return __ldg(address);
}

/// A real read, so that AddressSanitizer checks the address.
inline void prefetch_to_l2(const void* address) {
  [[maybe_unused]] const char byte = *static_cast<const volatile char*>(address);
}

inline void keep_loads_above() {}
inline void trigger_dependent_launch() {}
inline void grid_dependency_sync() {}

template <class Word>
Word load_relaxed(const Word* address) {
  emulator::give_way();  // kernels wait for one another with it
  return std::atomic_ref(*const_cast<Word*>(address)).load(std::memory_order_relaxed);
}

template <class Word>
void store_relaxed(Word* address, Word value) {
  std::atomic_ref(*address).store(value, std::memory_order_relaxed);
}

}  // namespace bitspmv::detail::gpu
