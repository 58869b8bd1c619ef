// The ways in which one case can be built.
#pragma once

#include <string>

#include "bitspmv/options.hpp"
#include "cli/names.hpp"

namespace bitspmv::bench {

// Both programs spell the choices alike.
using cli::name_of;
using cli::Precision;

struct Variant {
  Precision precision = Precision::f64;
  Blocks blocks = Blocks::automatic;
  Accumulate accumulate = Accumulate::segmented;
  bool compress = true;
};

inline std::string describe(const Variant& variant) {
  return name_of(variant.precision) + ", " + name_of(variant.blocks) + " blocks, " +
         name_of(variant.accumulate) + (variant.compress ? "" : ", no compression");
}

}  // namespace bitspmv::bench
