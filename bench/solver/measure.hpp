// One case of --solver. Failures are results too, so that a run goes on.
#pragma once

#include "bench/cases/case.hpp"
#include "bench/options.hpp"
#include "bench/solver/results.hpp"

namespace bitspmv::bench {

/// Loads the case for one of the two below. One that is for CG is left out on the CPU.
[[nodiscard]] SolverResult measure_solver(const Case& measured, const Options& options,
                                          const Testbed& testbed);

/// Validates and times building from CSR in the device's memory, `update_values`, `multiply_dot`,
/// `residual`, `relax` and the transposed products, beside the plain product and the baselines.
void time_steps(const Csr<double>& a, const Options& options, const Testbed& testbed,
                SolverResult& result);

/// Validates and times one CG iteration in a CUDA graph: with each of cuSPARSE's algorithms and
/// cuBLAS, with `multiply_dot` and cuBLAS, and with `multiply_dot` and two fused kernels. The
/// testbed must be a GPU, and only a build with CUDA defines it.
void time_cg(const Csr<double>& a, const Options& options, const Testbed& testbed,
             SolverResult& result);

}  // namespace bitspmv::bench
