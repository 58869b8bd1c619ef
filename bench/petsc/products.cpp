// Validates MatMult through bitspmv, and times it beside PETSc's own.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <span>

#include "bench/petsc/harness.hpp"
#include "bench/validation/error_bound.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/matrix.hpp"

namespace bitspmv::bench {
namespace {

constexpr int repetitions = 15;
constexpr int products_per_repetition = 5;
constexpr int changes = 3;

CsrView<PetscScalar, PetscInt> view_of(const Share& share) {
  return {.rows = share.rows,
          .cols = share.cols,
          .offsets = share.offsets,
          .columns = share.columns,
          .values = share.values};
}

double seconds_for_each(const Job& job, const std::function<void()>& product) {
  return seconds_for(job,
                     [&] {
                       for (int i = 0; i < products_per_repetition; ++i) product();
                     }) /
         products_per_repetition;
}

/// Two copies of one matrix, of which `ours` is for bitspmv, and their vectors.
class Contest {
 public:
  Contest(const Share& share, const Job& job)
      : plain(make_matrix(share, job)), job_(job), whole_x_(share.cols) {
    ok(MatDuplicate(plain, MAT_COPY_VALUES, &ours));
    ok(MatCreateVecs(plain, &x_, &y_));

    for (PetscInt j = 0; j < share.cols; ++j) whole_x_[j] = std::sin(static_cast<PetscReal>(j + 1));
    PetscInt first = 0;
    PetscInt last = 0;
    ok(VecGetOwnershipRange(x_, &first, &last));
    PetscScalar* elements = nullptr;
    ok(VecGetArray(x_, &elements));
    std::copy(whole_x_.begin() + first, whole_x_.begin() + last, elements);
    ok(VecRestoreArray(x_, &elements));
  }
  Contest(const Contest&) = delete;
  Contest& operator=(const Contest&) = delete;
  ~Contest() {
    for (Mat* matrix : {&plain, &ours}) ok(MatDestroy(matrix));
    for (Vec* vector : {&x_, &y_}) ok(VecDestroy(vector));
  }

  void multiply(Mat matrix) const { ok(MatMult(matrix, x_, y_)); }

  [[nodiscard]] double time_product(Mat matrix) const {
    return seconds_for_each(job_, [&] { multiply(matrix); });
  }

  /// On every rank: against the error bound, against PETSc, and that bitspmv did the work.
  [[nodiscard]] bool is_valid(const Share& share) const {
    const validation::Reference<PetscScalar> reference(view_of(share), whole_x_);
    const std::vector<PetscScalar> actual = result_of(ours, share.rows);
    auto wrong = reference.first_disagreement(actual, result_of(plain, share.rows));
    if (!wrong) wrong = reference.first_mismatch(actual);
    if (wrong) std::cerr << "in a rank's rows, " << *wrong << '\n';
    bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
    ok(bitspmv_petsc_get_counts(ours, &counts));
    int passed = !wrong && counts.products > 0 ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &passed, 1, MPI_INT, MPI_MIN, PETSC_COMM_WORLD);
    return passed != 0;
  }

  Mat plain = nullptr;
  Mat ours = nullptr;

 private:
  [[nodiscard]] std::vector<PetscScalar> result_of(Mat matrix, PetscInt rows) const {
    ok(VecSet(y_, std::numeric_limits<PetscReal>::quiet_NaN()));
    multiply(matrix);
    const PetscScalar* elements = nullptr;
    ok(VecGetArrayRead(y_, &elements));
    std::vector<PetscScalar> result(elements, elements + rows);
    ok(VecRestoreArrayRead(y_, &elements));
    return result;
  }

  const Job& job_;
  std::vector<PetscScalar> whole_x_;
  Vec x_ = nullptr;
  Vec y_ = nullptr;
};

/// What new values add to the next product of an updatable matrix.
double time_update(const Contest& contest, const Job& job) {
  bitspmv_build_options options = job.options;
  options.updatable = 1;
  ok(bitspmv_petsc_attach(contest.ours, &options));
  std::vector<double> times;
  for (int i = 0; i < changes; ++i) {
    ok(MatScale(contest.ours, -1));
    const double with_update = seconds_for(job, [&] { contest.multiply(contest.ours); });
    times.push_back(with_update - contest.time_product(contest.ours));
  }
  return median(times);
}

/// The product of the whole matrix on the GPU, with no PETSc in between.
double time_library(const Share& share, const Job& job) {
  const Matrix<PetscScalar> matrix(view_of(share), {.device = Device::cuda});
  const DeviceBuffer<PetscScalar> x(std::vector<PetscScalar>(share.cols, 1));
  DeviceBuffer<PetscScalar> y(share.rows);
  std::vector<double> times(repetitions);
  for (double& time : times) {
    time = seconds_for_each(job, [&] { matrix.multiply(x, y); });
  }
  return median(times);
}

}  // namespace

int time_products(const Job& job) {
  int ranks = 0;
  MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
  const bool has_library = job.uses_cusparse && ranks == 1;
  ok(PetscPrintf(PETSC_COMM_WORLD, "%-20s %10s %12s %9s %8s %8s%s\n", "Case", "PETSc, ms",
                 "bitspmv, ms", "Speed-up", "Build", "Update", has_library ? "  Alone, ms" : ""));
  double log_sum = 0;
  for (const std::string& name : job.names) {
    const Share share = share_of(name);
    const Contest contest(share, job);
    // PETSc copies a matrix to the GPU for its first product, which is no part of a build.
    contest.multiply(contest.ours);
    const double build =
        seconds_for(job, [&] { ok(bitspmv_petsc_attach(contest.ours, &job.options)); });
    if (!contest.is_valid(share)) return exit_mismatch;

    std::vector<double> plain_times;
    std::vector<double> our_times;
    for (int i = 0; i < repetitions; ++i) {
      plain_times.push_back(contest.time_product(contest.plain));
      our_times.push_back(contest.time_product(contest.ours));
    }
    const double plain = median(plain_times);
    const double ours = median(our_times);
    const double update = time_update(contest, job);
    ok(PetscPrintf(PETSC_COMM_WORLD, "%-20s %10.3f %12.3f %9.2f %8.1f %8.1f",
                   label_of(name).c_str(), plain * 1e3, ours * 1e3, plain / ours, build / plain,
                   update / plain));
    if (has_library) ok(PetscPrintf(PETSC_COMM_WORLD, " %10.3f", time_library(share, job) * 1e3));
    ok(PetscPrintf(PETSC_COMM_WORLD, "\n"));
    log_sum += std::log(plain / ours);
  }
  ok(PetscPrintf(PETSC_COMM_WORLD,
                 "Geometric mean %.2f. Build and update are counted in PETSc's products.\n",
                 std::exp(log_sum / static_cast<double>(job.names.size()))));
  return EXIT_SUCCESS;
}

}  // namespace bitspmv::bench
