// The ways in which one case can be built and multiplied.
#pragma once

#include <cstdint>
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
  Op op = Op::none;
  std::int64_t expected_products = BuildOptions{}.expected_products;

  bool operator==(const Variant&) const = default;
};

inline std::string describe(const Variant& variant) {
  return name_of(variant.precision) + ", " + name_of(variant.blocks) + " blocks, " +
         name_of(variant.accumulate) + (variant.compress ? "" : ", no compression") +
         (variant.op == Op::none ? "" : ", op " + name_of(variant.op)) +
         (variant.expected_products == Variant{}.expected_products
              ? ""
              : ", for " + std::to_string(variant.expected_products) + " products");
}

/// With atomic accumulation a transposed product runs from A's own blocks.
inline bool needs_transposed_plan(const Variant& variant) {
  return variant.op != Op::none && variant.accumulate == Accumulate::segmented;
}

}  // namespace bitspmv::bench
