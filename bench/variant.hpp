// The ways in which one case can be built and multiplied.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "bitspmv/dense.hpp"
#include "bitspmv/options.hpp"
#include "cli/names.hpp"

namespace bitspmv::bench {

// Both programs spell the choices alike.
using cli::name_of;
using cli::Precision;

/// `Order`, as --order spells it.
enum class StoredBy { row, column };
constexpr auto names(StoredBy) { return std::array{"row", "column"}; }

struct Variant {
  Precision precision = Precision::f64;
  Blocks blocks = Blocks::automatic;
  Accumulate accumulate = Accumulate::segmented;
  bool compress = true;
  Op op = Op::none;
  std::int64_t expected_products = BuildOptions{}.expected_products;
  int vectors = 0;  ///< for `multiply_many`; 0 stands for `multiply`
  StoredBy order = StoredBy::row;

  bool operator==(const Variant&) const = default;
};

inline Order order_of(const Variant& variant) {
  return variant.order == StoredBy::row ? Order::row_major : Order::column_major;
}

/// Such as ", 8 vectors by rows". Empty for `multiply`.
inline std::string describe_vectors(const Variant& variant) {
  if (variant.vectors == 0) return {};
  return ", " + std::to_string(variant.vectors) + (variant.vectors == 1 ? " vector" : " vectors") +
         " by " + name_of(variant.order) + "s";
}

inline std::string describe(const Variant& variant) {
  return name_of(variant.precision) + ", " + name_of(variant.blocks) + " blocks, " +
         name_of(variant.accumulate) + (variant.compress ? "" : ", no compression") +
         (variant.op == Op::none ? "" : ", op " + name_of(variant.op)) +
         (variant.expected_products == Variant{}.expected_products
              ? ""
              : ", for " + std::to_string(variant.expected_products) + " products") +
         describe_vectors(variant);
}

/// With atomic accumulation a transposed product runs from A's own blocks.
inline bool needs_transposed_plan(const Variant& variant) {
  return variant.op != Op::none && variant.accumulate == Accumulate::segmented;
}

}  // namespace bitspmv::bench
