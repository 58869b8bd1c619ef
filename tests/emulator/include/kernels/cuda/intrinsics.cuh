// Hides the library's header of this name, which is the only one that needs nvcc.
#pragma once

#include <cuda_runtime.h>

#include <atomic>

namespace bitspmv::detail::gpu {

using emulator::shared_memory;

template <class Element>
const Element* pinned(const Element* pointer) {
  return pointer;
}

template <class Word>
Word load_streaming(const Word* address) {
  return __ldg(address);
}

template <class Word>
Word load_relaxed(const Word* address) {
  return std::atomic_ref(*const_cast<Word*>(address)).load(std::memory_order_relaxed);
}

template <class Word>
void store_relaxed(Word* address, Word value) {
  std::atomic_ref(*address).store(value, std::memory_order_relaxed);
}

}  // namespace bitspmv::detail::gpu
