// The whole of bitspmv-bench, callable from a test.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "bench/engine.hpp"

namespace bitspmv::bench {

/// Tables go to `out`, progress and messages to `log`. Returns the exit status: 0 done, 1 a
/// validation mismatch, 2 bad input or usage. A mismatch outranks bad input.
[[nodiscard]] int run(const std::vector<std::string>& arguments, std::ostream& out,
                      std::ostream& log, const Engine& engine = {});

}  // namespace bitspmv::bench
