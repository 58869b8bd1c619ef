// Times conjugate gradients with PETSc's products, with bitspmv's, and with fused smoothing too.
// All three use one solver, so they share its set-up and its levels.
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "bench/petsc/harness.hpp"

namespace bitspmv::bench {
namespace {

constexpr int later_solves = 3;
constexpr PetscReal tolerance = 1e-8;
/// Rounding alone moves a long iteration by about this much.
constexpr double iteration_slack = 0.02;
constexpr PetscReal residual_slack = 2;

struct Solves {
  double first_seconds = 0;
  double later_seconds = 0;
  PetscInt iterations = 0;
  PetscReal residual = 0;  ///< by PETSc's own product
  std::int64_t products = 0;

  [[nodiscard]] double each_iteration() const {
    return later_seconds / static_cast<double>(iterations);
  }
  [[nodiscard]] bool agrees_with(const Solves& plain) const {
    return products > 0 && residual <= residual_slack * plain.residual &&
           std::abs(static_cast<double>(iterations - plain.iterations)) <=
               iteration_slack * static_cast<double>(plain.iterations);
  }
};

class System {
 public:
  System(const std::string& name, const Job& job)
      : job_(job), a_(make_matrix(share_of(name), job)) {
    ok(MatSetOption(a_, MAT_SPD, PETSC_TRUE));
    ok(MatCreateVecs(a_, &x_, &b_));
    ok(VecDuplicate(b_, &r_));
    ok(VecSetRandom(x_, nullptr));
    ok(MatMult(a_, x_, b_));
    ok(KSPCreate(PETSC_COMM_WORLD, &solver_));
    ok(KSPSetOperators(solver_, a_, a_));
    ok(KSPSetType(solver_, KSPCG));
    ok(KSPSetTolerances(solver_, tolerance, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
    PC pc = nullptr;
    ok(KSPGetPC(solver_, &pc));
    ok(PCSetType(pc, job.preconditioner.c_str()));
    ok(KSPSetFromOptions(solver_));
  }
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  ~System() {
    ok(KSPDestroy(&solver_));
    ok(MatDestroy(&a_));
    for (Vec* vector : {&x_, &b_, &r_}) ok(VecDestroy(vector));
  }

  void attach(bool fuses) const {
    ok(PetscOptionsSetValue(nullptr, "-bitspmv_fuse", fuses ? "1" : "0"));
    ok(bitspmv_petsc_attach_solver(solver_, &job_.options));
  }

  /// The first solve's time includes `prepare`.
  [[nodiscard]] Solves solve(const std::function<void()>& prepare) const {
    const auto once = [&] { ok(KSPSolve(solver_, b_, x_)); };
    Solves solves;
    solves.first_seconds = seconds_for(job_, [&] {
      prepare();
      once();
    });
    std::vector<double> times(later_solves);
    for (double& time : times) time = seconds_for(job_, once);
    solves.later_seconds = median(times);
    ok(KSPGetIterationNumber(solver_, &solves.iterations));
    bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
    ok(bitspmv_petsc_get_counts(a_, &counts));
    solves.products = counts.products;
    ok(bitspmv_petsc_detach(a_));
    ok(MatResidual(a_, b_, x_, r_));
    ok(VecNorm(r_, NORM_2, &solves.residual));
    return solves;
  }

 private:
  const Job& job_;
  Mat a_;
  Vec x_ = nullptr;
  Vec b_ = nullptr;
  Vec r_ = nullptr;
  KSP solver_ = nullptr;
};

void print(const std::string& name, const char* variant, const Solves& solves, const Solves& plain,
           double whole_seconds) {
  ok(PetscPrintf(PETSC_COMM_WORLD, "%-16s %-8s %10d %11.4f %9.4f %9.2f %9.3f %9.2f\n",
                 label_of(name).c_str(), variant, static_cast<int>(solves.iterations),
                 solves.each_iteration() * 1e3, solves.later_seconds,
                 plain.each_iteration() / solves.each_iteration(), whole_seconds,
                 plain.first_seconds / whole_seconds));
}

}  // namespace

int time_solves(const Job& job) {
  ok(PetscPrintf(PETSC_COMM_WORLD, "%-16s %-8s %10s %11s %9s %9s %9s %9s\n", "Case", "With",
                 "Iterations", "Each, ms", "Solve, s", "Speed-up", "Whole, s", "Speed-up"));
  for (const std::string& name : job.names) {
    const System system(name, job);
    const Solves plain = system.solve([] {});
    const double set_up_seconds = plain.first_seconds - plain.later_seconds;
    print(name, "PETSc", plain, plain, plain.first_seconds);
    for (const bool fuses : {false, true}) {
      if (fuses && job.preconditioner != PCGAMG) continue;
      const Solves ours = system.solve([&] { system.attach(fuses); });
      if (!ours.agrees_with(plain)) {
        std::cerr << name << ": " << ours.products << " products by bitspmv, " << ours.iterations
                  << " iterations and a residual of " << ours.residual << ", where PETSc had "
                  << plain.iterations << " and " << plain.residual << '\n';
        return exit_mismatch;
      }
      print(name, fuses ? "fused" : "bitspmv", ours, plain, set_up_seconds + ours.first_seconds);
    }
  }
  ok(PetscPrintf(PETSC_COMM_WORLD,
                 "Whole is one solve with PETSc's set-up and bitspmv's builds.\n"));
  return EXIT_SUCCESS;
}

}  // namespace bitspmv::bench
