// Judges of what a solver's steps compute besides a product.
#pragma once

#include <span>

#include "bench/heat.hpp"

namespace bitspmv::bench {

/// `dot` must be x·y within γ(n)·Σ|x||y|, which holds for any order of summation.
[[nodiscard]] Fault fault_in_dot(double dot, std::span<const double> x, std::span<const double> y);

/// `norm` must be ‖r‖₂ within the like bound.
[[nodiscard]] Fault fault_in_norm(double norm, std::span<const double> r);

/// `actual` must be `expected` within `tolerance` times its norm.
[[nodiscard]] Fault fault_in_vector(const char* name, std::span<const double> actual,
                                    std::span<const double> expected, double tolerance);

[[nodiscard]] double norm_of(std::span<const double> vector);

}  // namespace bitspmv::bench
