#include <cmath>

#include "bench/engine.hpp"
#include "bench/heat.hpp"
#include "bench/solver/cg_kernels.hpp"
#include "bench/solver/cg_vectors.hpp"
#include "bench/solver/checks.hpp"
#include "bench/solver/cublas_update.hpp"
#include "bench/solver/measure.hpp"
#include "bench/testbeds/resident_csr.hpp"
#include "bench/validation/validator.hpp"
#include "bitspmv/error.hpp"

namespace bitspmv::bench {
namespace {

/// How far a form may lie from the textbook's iterate. CG amplifies rounding from step to step, so
/// this is far above it, and still far below what one iteration changes.
constexpr double tolerance = 1e-6;
/// A smaller relative residual would be mostly rounding, and soon 0/0.
constexpr double smallest_residual = 1e-8;

/// Every sample starts at x = 0, so that it times the same iterations that were validated.
class Samples {
 public:
  Samples(const Csr<double>& a, std::span<const double> b, const Testbed& testbed)
      : testbed_(testbed),
        expected_(textbook_cg(a, b, calls_per_gpu_sample)),
        relative_residual_(norm_of(expected_.residual) / norm_of(b)),
        vectors_(b, testbed.stream()) {
    if (!std::isfinite(relative_residual_) || relative_residual_ < smallest_residual) {
      throw Error("CG converges or breaks down within a sample's iterations");
    }
  }

  [[nodiscard]] CgState state() { return vectors_.state(); }
  [[nodiscard]] double relative_residual() const { return relative_residual_; }

  /// What `iteration` uses must outlive the sampler.
  [[nodiscard]] Fault try_out(const Call& iteration, Sampler& sampler) {
    vectors_.queue_restart();
    iteration();  // loads its kernels, which a capture may forbid
    sampler = [this, sample = testbed_.sampler(iteration)] {
      vectors_.queue_restart();
      return sample();
    };
    sampler();
    const Iterate reached = vectors_.iterate();
    if (Fault fault = fault_in_vector("x", reached.x, expected_.x, tolerance)) return fault;
    return fault_in_vector("the residual", reached.residual, expected_.residual, tolerance);
  }

 private:
  const Testbed& testbed_;
  Iterate expected_;
  double relative_residual_;
  CgVectors vectors_;
};

}  // namespace

void time_cg(const Csr<double>& a, const Options& options, const Testbed& testbed,
             SolverResult& result) {
  if (a.rows != a.cols) throw Error("CG takes a square matrix");
  Stream stream = testbed.stream();
  Samples samples(a, random_vector<double>(a.rows, 3), testbed);
  result.cg_relative_residual = samples.relative_residual();
  const CgState state = samples.state();
  const std::span<const double> p(state.p, a.rows);
  const std::span<double> q(state.q, a.rows);

  const ResidentCsr csr(a, testbed);
  BuildOptions build_options =
      build_options_for(options.variants.front(), options.threads, testbed);
  build_options.compress = false;
  const Matrix<double> matrix(csr.on_device(), build_options);
  const auto multiply_dot = [&] {
    matrix.multiply_dot(p, q, on_device(&state.scalars->p_dot_q), {.stream = stream});
  };
  const CublasUpdate cublas(state, stream);
  DeviceBuffer<double> partials(fused_partial_count(a.rows));
  const Baselines baselines = testbed.baselines(Product<double>{csr.on_host(), Op::none, p, q});
  result.notes = baselines.left_out;

  Heat heat(options, testbed, result);
  const auto trial_of = [&](const Call& iteration) -> Heat::Trial {
    return [&samples, iteration](Sampler& sampler) { return samples.try_out(iteration, sampler); };
  };
  for (const Baseline& baseline : baselines.ready) {
    heat.enter_baseline(baseline.name, result.cg_baselines, trial_of([&] {
                          baseline.multiply(1, 0);
                          cublas.queue_p_dot_q();
                          cublas.queue_update();
                        }));
  }
  heat.enter("CG with cuBLAS", result.cg_with_cublas, trial_of([&] {
               multiply_dot();
               cublas.queue_update();
             }));
  heat.enter("fused CG", result.cg_fused, trial_of([&] {
               multiply_dot();
               queue_fused_update(state, partials, stream);
             }));
  heat.time_all();
}

}  // namespace bitspmv::bench
