// Validates and times MatMult, or whole solves, through bitspmv and with PETSc alone.
#include <algorithm>
#include <exception>
#include <iostream>
#include <optional>
#include <span>

#include "bench/petsc/harness.hpp"

namespace bitspmv::bench {
namespace {

constexpr const char* usage =
    "usage: bitspmv-petsc-bench [--gpu | --cusparse] [--solve PC_TYPE] SPEC|FILE...\n";

std::optional<Job> job_from(std::span<char*> arguments) {
  Job job;
  std::vector<std::string>& names = job.names;
  names.assign(arguments.begin(), arguments.end());
  job.uses_cusparse = std::erase(names, "--cusparse") > 0;
  if (std::erase(names, "--gpu") > 0) {
    int rank = 0;
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    job.options.device = BITSPMV_DEVICE_CUDA;
    job.options.ordinal = rank % std::max(1, bitspmv_gpu_count());
  }
  if (const auto flag = std::ranges::find(names, "--solve"); names.end() - flag > 1) {
    job.preconditioner = flag[1];
    names.erase(flag, flag + 2);
  }
  if (names.empty() || names.front().starts_with('-')) return std::nullopt;
  return job;
}

int run(std::span<char*> arguments) {
  const std::optional<Job> job = job_from(arguments);
  if (!job) {
    ok(PetscFPrintf(PETSC_COMM_WORLD, stderr, "%s", usage));
    return exit_bad_input;
  }
  return job->preconditioner.empty() ? time_products(*job) : time_solves(*job);
}

}  // namespace
}  // namespace bitspmv::bench

int main(int argc, char** argv) {
  using namespace bitspmv::bench;
  // The arguments are this program's. PETSc takes its options from PETSC_OPTIONS.
  if (PetscInitializeNoArguments() != PetscErrorCode{}) return exit_bad_input;
  int status = exit_bad_input;
  try {
    status = run(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::cerr << "bitspmv-petsc-bench: " << error.what() << '\n';
    MPI_Abort(PETSC_COMM_WORLD, exit_bad_input);
  }
  ok(PetscFinalize());
  return status;
}
