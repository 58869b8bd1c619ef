#include "bench/petsc/harness.hpp"

#include <algorithm>
#include <cstdint>
#include <filesystem>

#include "bitspmv/read_matrix.hpp"
#include "matrices/generators.hpp"
#include "petsc/gpu.hpp"

namespace bitspmv::bench {

void ok(PetscErrorCode code) {
  if (code != PetscErrorCode{}) MPI_Abort(PETSC_COMM_WORLD, exit_bad_input);
}

Share share_of(const std::string& name) {
  const Csr<double> whole =
      generators::is_spec(name) ? generators::generate(name) : read_matrix<double>(name);
  auto all_rows = static_cast<PetscInt>(whole.rows);
  Share share;
  share.rows = PETSC_DECIDE;
  share.cols = static_cast<PetscInt>(whole.cols);
  ok(PetscSplitOwnership(PETSC_COMM_WORLD, &share.rows, &all_rows));
  PetscInt last = 0;
  MPI_Scan(&share.rows, &last, 1, MPIU_INT, MPI_SUM, PETSC_COMM_WORLD);
  const std::int64_t begin = whole.offsets[last - share.rows];
  const std::int64_t end = whole.offsets[last];
  for (PetscInt row = last - share.rows; row <= last; ++row) {
    share.offsets.push_back(static_cast<PetscInt>(whole.offsets[row] - begin));
  }
  share.columns.assign(whole.columns.begin() + begin, whole.columns.begin() + end);
  share.values.assign(whole.values.begin() + begin, whole.values.begin() + end);
  return share;
}

Mat make_matrix(const Share& share, const Job& job) {
  Mat matrix = nullptr;
  ok(MatCreate(PETSC_COMM_WORLD, &matrix));
  ok(MatSetSizes(matrix, share.rows, PETSC_DECIDE, PETSC_DETERMINE, share.cols));
  ok(MatSetType(matrix, job.uses_cusparse ? MATAIJCUSPARSE : MATAIJ));
  for (const auto fill : {MatSeqAIJSetPreallocationCSR, MatMPIAIJSetPreallocationCSR}) {
    ok(fill(matrix, share.offsets.data(), share.columns.data(), share.values.data()));
  }
  return matrix;
}

double seconds_for(const Job& job, const std::function<void()>& work) {
  if (job.uses_cusparse) petsc::gpu::wait();
  MPI_Barrier(PETSC_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  if (job.uses_cusparse) petsc::gpu::wait();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD);
  return seconds;
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

std::string label_of(const std::string& name) {
  return generators::is_spec(name) ? name : std::filesystem::path(name).stem().string();
}

}  // namespace bitspmv::bench
