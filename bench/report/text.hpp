// A run's results for people.
#pragma once

#include <string>

#include "bench/results.hpp"

namespace bitspmv::bench {

/// The machine, then each table with its summary and notes.
[[nodiscard]] std::string as_text(const Report& report);

/// One line on a result, for showing progress.
[[nodiscard]] std::string as_line(const CaseResult& result, const Variant& variant);

}  // namespace bitspmv::bench
