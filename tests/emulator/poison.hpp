#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace bitspmv::emulator {

/// Fills memory with a word that is NaN as a float, NaN as either half of a double, and far out of
/// range as an index. It is not all ones, which code might use to mark an empty slot.
inline void poison(unsigned char* memory, std::size_t bytes) {
  constexpr std::uint32_t word = 0x7ffbadbd;
  for (std::size_t i = 0; i < bytes; i += sizeof word) {
    std::memcpy(memory + i, &word, std::min(sizeof word, bytes - i));
  }
}

}  // namespace bitspmv::emulator
