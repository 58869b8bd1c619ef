// One case: build each variant, validate it, and time it beside the baselines.
#pragma once

#include <vector>

#include "bench/cases/case.hpp"
#include "bench/engine.hpp"
#include "bench/options.hpp"
#include "bench/results.hpp"
#include "bench/testbeds/testbed.hpp"

namespace bitspmv::bench {

/// A result for each of `options.variants`. Failures are results too, so that a run goes on.
[[nodiscard]] std::vector<CaseResult> measure(const Case& measured, const Options& options,
                                              const Testbed& testbed, const Engine& engine);

}  // namespace bitspmv::bench
