#include "petsc/smoother.hpp"

#include <petsc/private/kspimpl.h>
#include <petsc/private/pcimpl.h>

#include <cstddef>
#include <utility>

#include "petsc/products.hpp"
#include "petsc/stand_ins.hpp"

namespace bitspmv::petsc {
namespace {

constexpr PetscInt work_vectors = 3;

void set_up_and_raise_state(PetscErrorCode (*set_up)(PC), PC pc) {
  raise_state(as_object(pc));
  check(set_up(pc));
}

void set_type_and_raise_state(PetscErrorCode (*set_type)(PC, PCJacobiType), PC pc,
                              PCJacobiType type) {
  raise_state(as_object(pc));
  check(set_type(pc, type));
}

/// PETSc's own counter does not tell when Jacobi makes its diagonal again.
Version watched_version_of(PC pc) {
  const auto before = pc->ops->setup;
  StandIns<set_up_and_raise_state>::put_in(pc->ops->setup);
  if (pc->ops->setup != before) {
    surround_method<StandIns<set_type_and_raise_state>>(as_object(pc), "PCJacobiSetType_C");
    raise_state(as_object(pc));
  }
  return version_of(as_object(pc));
}

}  // namespace

bool can_fuse(KSP solver) {
  if (!has_type(solver, KSPCHEBYSHEV) || !has_type(solver->pc, PCJACOBI)) return false;
  if (solver->normtype != KSP_NORM_NONE || solver->transpose_solve == PETSC_TRUE ||
      solver->err_hist != nullptr || solver->max_it < 1 || solver->nwork != work_vectors) {
    return false;
  }
  MatNullSpace null_space = nullptr;
  check(MatGetNullSpace(solver->pc->mat, &null_space));
  return null_space == nullptr && can_relax(solver->pc->mat);
}

Vec Smoother::scaled_diagonal(KSP solver, PetscScalar factor) {
  Vec factors = solver->work[1];
  Vec diagonal = solver->work[2];
  const Version jacobi = watched_version_of(solver->pc);
  if (source_ != Source{jacobi, version_of(as_object(diagonal)), factor}) {
    // This way it is the diagonal that PETSc uses, whichever -pc_jacobi_* options are set.
    check(VecSet(factors, factor));
    check(PCApply(solver->pc, factors, diagonal));
    source_ = {jacobi, version_of(as_object(diagonal)), factor};
  }
  return diagonal;
}

void Smoother::solve(KSP solver, Solve petsc_solve) {
  const std::vector<Step>& steps = steps_.of(solver, petsc_solve);
  if (steps.empty()) return check(petsc_solve(solver));
  const PetscScalar first_alpha = steps.front().alpha;
  Vec d = scaled_diagonal(solver, first_alpha);
  Vec b = solver->vec_rhs;

  // Each step overwrites the iterate before the latest.
  Vec latest = solver->vec_sol;
  Vec earlier = solver->work[0];
  const bool starts_at_zero = solver->guess_zero == PETSC_TRUE;
  if (starts_at_zero) {
    // The first step needs no product. It goes where the last then ends up in the solution.
    if (steps.size() % 2 == 0) std::swap(latest, earlier);
    check(VecPointwiseMult(latest, d, b));
  }
  for (std::size_t k = starts_at_zero ? 1 : 0; k < steps.size(); ++k) {
    const PetscScalar beta = starts_at_zero && k == 1 ? 0 : steps[k].beta;
    relax(solver->pc->mat, {{steps[k].alpha / first_alpha, beta, steps[k].gamma}, b, d}, latest,
          earlier);
    std::swap(latest, earlier);
  }
  if (latest != solver->vec_sol) check(VecCopy(latest, solver->vec_sol));
  solver->its = solver->max_it;
  solver->reason = KSP_CONVERGED_ITS;
}

PetscErrorCode fused_residual(Mat matrix, Vec b, Vec x, Vec r) {
  return guarded("MatResidual", [&] {
    if (!can_relax(matrix)) return check(MatResidual(matrix, b, x, r));
    relax(matrix, {.step = {}, .b = b}, x, r);
  });
}

}  // namespace bitspmv::petsc
