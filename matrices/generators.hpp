// Test matrices from short descriptions, such as "grid7:190" or "rmat:21,random,seed=2".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bitspmv/csr.hpp"

namespace bitspmv::generators {

/// Whether `text` starts with a generator's name and a colon. The rest may still be wrong.
[[nodiscard]] bool is_spec(std::string_view text);

/// The matrix that `spec` describes, with sorted rows and no duplicates. One spec gives the same
/// bits on every platform and at any thread count. A bad spec throws `Error`.
[[nodiscard]] Csr<double> generate(std::string_view spec);

/// The syntax and the list of generators, for a program's help text.
[[nodiscard]] std::string spec_help();

/// Replaces the values with independent ones, uniform in (−1, 1).
void randomize_values(Csr<double>& matrix, std::uint64_t seed);

}  // namespace bitspmv::generators
