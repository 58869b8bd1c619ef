#include "bench/station.hpp"

#include <algorithm>

#include "bench/baselines/eigen.hpp"
#include "bench/measure.hpp"
#include "bench/report/report.hpp"
#include "bench/solver/measure.hpp"
#include "bitspmv/error.hpp"
#include "cuda/entry_points.hpp"

namespace bitspmv::bench {
namespace {

using cli::DeviceChoice;

#ifdef __clang__
constexpr const char* compiler = "clang " __clang_version__;
#else
constexpr const char* compiler = "g++ " __VERSION__;
#endif

}  // namespace

std::string Station::operator()(std::int64_t request) {
  if (!testbed_) set_up();
  return as_json(request == about_the_machine ? describe() : measure_job(jobs_[request]));
}

void Station::set_up() {
  for (const std::string& library : options_.kernels) {
    const OwnKernel kernel(library);
    if (std::ranges::count(engine_.kernels, kernel.name(), &OwnKernel::name) > 0) {
      throw Error("--kernel: two libraries have the name " + kernel.name());
    }
    engine_.kernels.push_back(kernel);
  }
  detail::GpuSearch gpu;
  if (options_.device != DeviceChoice::cpu) gpu = detail::first_usable_gpu();
#ifdef BITSPMV_BENCH_HAS_CUDA
  if (gpu.ordinal) {
    testbed_ = make_gpu_testbed(*gpu.ordinal);
    return;
  }
#endif
  why_not_a_gpu_ = "there is no usable GPU: " + gpu.obstacle;
  if (options_.device == DeviceChoice::cuda) throw Error("--device cuda: " + why_not_a_gpu_);
  if (options_.device == DeviceChoice::cpu) why_not_a_gpu_ = "the device is the CPU";
  testbed_ = make_cpu_testbed(options_.threads, options_.mkl);
}

double Station::read_ceiling() {
  if (!read_ceiling_) read_ceiling_ = testbed_->read_ceiling();
  return *read_ceiling_;
}

Report Station::describe() {
  Report report;
  report.device = testbed_->device();
  report.hardware = testbed_->hardware();
  report.software = testbed_->software();
  report.software.insert(report.software.begin(), {"bitspmv", BITSPMV_VERSION});
  report.software.emplace_back("Eigen", eigen_description());
  report.software.emplace_back("compiler", compiler);
  // The testbed's notes are on its baselines for one vector.
  if (options_.variants.front().vectors == 0) report.notes = testbed_->notes();
  if (!why_not_a_gpu_.empty()) {
    report.notes.push_back("cuSPARSE was left out: " + why_not_a_gpu_ + ".");
  }
  if (!options_.check_only) report.read_ceiling = read_ceiling();
  return report;
}

Report Station::measure_job(const Job& job) {
  Options options = options_;
  options.variants = job.variants;
  Report report;
  report.hardware = testbed_->hardware();
  if (options.solver) {
    SolverResult result = measure_solver(job.measured, options, *testbed_);
    if (result.relax) allow_for_relax(read_ceiling(), result);
    report.solver_tables.push_back({"", job.variants.front(), 1, {result}});
    return report;
  }
  const std::vector<CaseResult> results = measure(job.measured, options, *testbed_, engine_);
  for (std::size_t v = 0; v < results.size(); ++v) {
    report.tables.push_back({"", job.variants[v], 1, {results[v]}});
  }
  return report;
}

}  // namespace bitspmv::bench
