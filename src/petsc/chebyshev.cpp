#include "petsc/chebyshev.hpp"

#include <petsc/private/kspimpl.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {
namespace {

/// ω[1] is the second step's weight, and the bounds' ratio follows from it.
std::vector<Step> first_kind(PetscInt count, PetscReal first_alpha, PetscReal omega) {
  const PetscReal ratio = (1 - 1 / omega) / 2;
  std::vector<Step> steps{{first_alpha, 0, 1}};
  while (std::ssize(steps) < count) {
    steps.push_back({omega * first_alpha, 1 - omega, omega});
    omega = 1 / (1 - ratio * omega);
  }
  return steps;
}

/// Lottes, "Optimal polynomial smoothers for multigrid V-cycles" (2023), with three terms.
std::vector<Step> fourth_kind(PetscInt count, PetscReal first_alpha) {
  std::vector<Step> steps{{first_alpha, 0, 1}};
  while (std::ssize(steps) < count) {
    const auto k = static_cast<PetscReal>(steps.size());
    const PetscReal momentum = (2 * k - 1) / (2 * k + 3);
    steps.push_back({first_alpha * (6 * k + 3) / (2 * k + 3), -momentum, 1 + momentum});
  }
  return steps;
}

bool gives(const std::vector<Step>& steps, PetscReal a, PetscReal expected) {
  PetscScalar before = 0;
  PetscScalar x = 0;
  for (const Step& step : steps) {
    before =
        std::exchange(x, step.alpha * (PetscReal{1} - a * x) + step.beta * before + step.gamma * x);
  }
  // Without a matrix, nothing damps the rounding errors of earlier steps.
  const auto count = static_cast<PetscReal>(steps.size());
  return std::abs(x - expected) <= 16 * count * count * PETSC_MACHINE_EPSILON * std::abs(expected);
}

/// What a solve takes from the solver, and what is lent to it in their place.
struct Problem {
  PC pc;
  Vec* work;
  Vec b;
  Vec x;
  PetscInt count;
  PetscBool is_guess_zero;

  void swap_with(KSP solver) {
    std::swap(pc, solver->pc);
    std::swap(work, solver->work);
    std::swap(b, solver->vec_rhs);
    std::swap(x, solver->vec_sol);
    std::swap(count, solver->max_it);
    std::swap(is_guess_zero, solver->guess_zero);
  }
};

}  // namespace

ChebyshevSteps::ChebyshevSteps() {
  Mat matrix = nullptr;
  check(MatCreate(PETSC_COMM_SELF, &matrix));
  matrix_.reset(matrix);
  check(MatSetSizes(matrix, 1, 1, 1, 1));
  check(MatSetType(matrix, MATSEQDENSE));
  check(MatSeqDenseSetPreallocation(matrix, &a_));
  check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  PC identity = nullptr;
  check(PCCreate(PETSC_COMM_SELF, &identity));
  identity_.reset(identity);
  check(PCSetType(identity, PCNONE));
  check(PCSetOperators(identity, matrix, matrix));
  for (Owned<Vec>& owner : vectors_) {
    Vec vector = nullptr;
    check(VecCreateSeq(PETSC_COMM_SELF, 1, &vector));
    owner.reset(vector);
  }
  check(VecSet(vectors_[3].get(), 1));
}

PetscReal ChebyshevSteps::run(KSP solver, Solve petsc_solve, PetscReal a, PetscInt count) {
  a_ = a;
  std::array work{vectors_[0].get(), vectors_[1].get(), vectors_[2].get()};
  Problem problem{identity_.get(),   work.data(), vectors_[3].get(),
                  vectors_[4].get(), count,       PETSC_TRUE};
  check(VecSet(problem.x, 0));
  problem.swap_with(solver);
  const PetscErrorCode code = petsc_solve(solver);
  problem.swap_with(solver);
  check(code);
  PetscScalar x = 0;
  check(VecSum(problem.x, &x));
  return PetscRealPart(x);
}

const std::vector<Step>& ChebyshevSteps::of(KSP solver, Solve petsc_solve) {
  const PetscInt count = solver->max_it;
  const PetscReal x_without_matrix = run(solver, petsc_solve, 0, count);
  if (count == count_ && x_without_matrix == x_without_matrix_) return steps_;

  // With a = 0, x[1] = α[0], and in the first kind x[2] = 2·ω[1]·α[0].
  const PetscReal first_alpha = run(solver, petsc_solve, 0, 1);
  const PetscReal omega =
      run(solver, petsc_solve, 0, std::min<PetscInt>(count, 2)) / (2 * first_alpha);
  const PetscReal inner_eigenvalue = PetscReal{0.625} / first_alpha;
  const PetscReal x = run(solver, petsc_solve, inner_eigenvalue, count);
  steps_.clear();
  for (const auto& steps :
       {first_kind(count, first_alpha, omega), fourth_kind(count, first_alpha)}) {
    if (gives(steps, 0, x_without_matrix) && gives(steps, inner_eigenvalue, x)) steps_ = steps;
  }
  count_ = count;
  x_without_matrix_ = x_without_matrix;
  return steps_;
}

}  // namespace bitspmv::petsc
