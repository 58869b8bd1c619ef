// A run's results for programs; docs/bench.md lists the fields.
#pragma once

#include <string>

#include "bench/results.hpp"

namespace bitspmv::bench {

/// Valid UTF-8 and valid JSON, whatever bytes the names hold.
[[nodiscard]] std::string as_json(const Report& report);

}  // namespace bitspmv::bench
