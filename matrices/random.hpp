// Random numbers that depend only on a seed and a position, so that threads draw them in any
// order. The standard distributions would differ between platforms.
#pragma once

#include <cstdint>

namespace bitspmv::generators {

/// The SplitMix64 sequence of Steele, Lea and Flood, read at any position.
class RandomSequence {
 public:
  /// Sequences of one seed are independent where their purposes differ.
  enum class Purpose : std::uint64_t { pattern, labels, values, vectors };

  constexpr RandomSequence(std::uint64_t seed, Purpose purpose)
      : start_(mix(mix(seed + step) + static_cast<std::uint64_t>(purpose))) {}

  [[nodiscard]] constexpr std::uint64_t bits(std::int64_t position) const {
    return mix(start_ + step * static_cast<std::uint64_t>(position));
  }

  /// Uniform in (−1, 1): an odd multiple of 2⁻⁵², so never zero, and computed without rounding.
  [[nodiscard]] constexpr double symmetric_unit(std::int64_t position) const {
    return static_cast<double>((bits(position) >> 11) | 1) * 0x1p-52 - 1.0;
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t start_;
};

}  // namespace bitspmv::generators
