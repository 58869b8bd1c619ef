// The judge of `relax`.
#pragma once

#include <span>

#include "bench/heat.hpp"
#include "bitspmv/csr.hpp"

namespace bitspmv::bench {

struct RelaxParts {
  std::span<const double> b;
  std::span<const double> scale;
  double alpha;
  double beta;
  double gamma;
};

/// `y` must be α·d∘(b − A·x) + β·`old_y` + γ·x, each row of k entries within γ(k+5) times the sum
/// of its terms' magnitudes. All vectors are on the host.
[[nodiscard]] Fault fault_in_relax(const Csr<double>& a, std::span<const double> x,
                                   std::span<const double> old_y, const RelaxParts& parts,
                                   std::span<const double> y);

}  // namespace bitspmv::bench
