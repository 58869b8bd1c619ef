// The ways in which one case can be built, and the words for them.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "bitspmv/options.hpp"
#include "bitspmv/plan.hpp"

namespace bitspmv::bench {

enum class Precision { f64, f32 };

/// An enumeration's words, in the order of its values.
constexpr auto words_for(Precision) { return std::array{"f64", "f32"}; }
constexpr auto words_for(Device) { return std::array{"cpu", "cuda"}; }
constexpr auto words_for(Blocks) { return std::array{"auto", "tile", "band", "segment"}; }
constexpr auto words_for(Accumulate) { return std::array{"segmented", "atomic"}; }
constexpr auto words_for(ValueStorage) { return std::array{"full", "fp32", "table", "uniform"}; }

template <class Enum>
std::string word(Enum value) {
  return words_for(value).at(static_cast<std::size_t>(value));
}

struct Variant {
  Precision precision = Precision::f64;
  Blocks blocks = Blocks::automatic;
  Accumulate accumulate = Accumulate::segmented;
  bool compress = true;
};

inline std::string describe(const Variant& variant) {
  return word(variant.precision) + ", " + word(variant.blocks) + " blocks, " +
         word(variant.accumulate) + (variant.compress ? "" : ", no compression");
}

}  // namespace bitspmv::bench
