// One case of --vectors, in one precision.
#pragma once

#include <span>
#include <utility>

#include "bench/engine.hpp"
#include "bench/options.hpp"
#include "bench/results.hpp"

namespace bitspmv::bench {

/// For each variant, validates `multiply_many`, and times it beside the baselines and one product
/// for each vector. Throws only for a failure that all the variants share.
template <class T>
void measure_many(const Csr<T>& a, std::span<const std::pair<Variant, CaseResult*>> variants,
                  const ManyBuilder<T>& build, const Options& options, const Testbed& testbed);

}  // namespace bitspmv::bench
