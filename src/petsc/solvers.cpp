// PETSc has no public hook between a solver's set-up and its solve that SNES does not take for
// itself. So stand-ins go into the solver's table of operations. No result depends on them: a
// matrix that they miss stays PETSc's, and one that they have attached follows its own changes.
#include "petsc/solvers.hpp"

#include <petsc/private/kspimpl.h>
#include <petsc/private/pcimpl.h>

#include <optional>
#include <vector>

#include "petsc/aij.hpp"
#include "petsc/creators.hpp"
#include "petsc/hierarchy.hpp"
#include "petsc/smoother.hpp"

namespace bitspmv::petsc {
namespace {

constexpr const char* key = "bitspmv_solver";

/// Room for each of PETSc's methods, of which there are about 60.
constexpr std::size_t max_methods = 128;

struct SolverAttachment : Companion {
  SharedSettings settings;
  bool is_users = false;  ///< otherwise it follows the solver that it is part of
  std::vector<Version> offered;
  Parts parts;
  std::optional<Smoother> smoother;
};

SharedSettings settings_of_new_solvers;

SolverAttachment* find_attachment(KSP solver) {
  return static_cast<SolverAttachment*>(find_companion(as_object(solver), key));
}

void put_in_stand_ins(KSP solver);

void give_settings(KSP solver, const SharedSettings& settings, bool is_users) {
  const SolverAttachment* const old = find_attachment(solver);
  if (old == nullptr || is_users || (!old->is_users && old->settings != settings)) {
    auto attachment = std::make_unique<SolverAttachment>();
    attachment->settings = settings;
    attachment->is_users = is_users;
    set_companion(as_object(solver), key, std::move(attachment));
  }
  put_in_stand_ins(solver);
}

/// Each matrix is offered once for each pattern, since an offer communicates.
void offer_matrices(SolverAttachment& attachment) {
  const std::vector<Mat>& matrices = attachment.parts.matrices;
  if (attachment.offered.size() < matrices.size()) attachment.offered.resize(matrices.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    PetscBool is_assembled = PETSC_FALSE;
    check(MatAssembled(matrices[i], &is_assembled));
    const Version version = pattern_version_of(matrices[i]);
    if (is_assembled == PETSC_FALSE || attachment.offered[i] == version) continue;
    offer(matrices[i], attachment.settings, IfAttached::replace);
    attachment.offered[i] = version;
  }
}

enum class Reach { operator_alone, preconditioner_too };

void cover(KSP solver, Reach reach) {
  SolverAttachment* const attachment = find_attachment(solver);
  if (attachment == nullptr || solver->pc == nullptr || solver->pc->mat == nullptr) return;
  Parts& parts = attachment->parts;
  parts.clear();
  parts.matrices.push_back(solver->pc->mat);
  if (reach == Reach::preconditioner_too) find_parts(solver->pc, parts);
  offer_matrices(*attachment);
  // Subdomains come from this one.
  if (solver->pc->pmat != nullptr) watch_submatrices(solver->pc->pmat);
  for (KSP inner : parts.solvers) give_settings(inner, attachment->settings, false);
  for (Residual* residual : parts.residuals) {
    if (*residual != PCMGResidualDefault && *residual != fused_residual) continue;
    *residual = attachment->settings->fuses ? fused_residual : PCMGResidualDefault;
  }
}

void set_up(Solve petsc_set_up, KSP solver) {
  // Eigenvalue estimates multiply during the set-up.
  cover(solver, Reach::operator_alone);
  check(petsc_set_up(solver));
  // Some methods choose their solve only now.
  put_in_stand_ins(solver);
}

void solve(Solve petsc_solve, KSP solver) {
  // After a matrix has changed in place, older releases leave this to the first PCApply.
  check(PCSetUp(solver->pc));
  cover(solver, Reach::preconditioner_too);
  SolverAttachment* const attachment = find_attachment(solver);
  if (attachment == nullptr || !attachment->settings->fuses || !can_fuse(solver)) {
    return check(petsc_solve(solver));
  }
  if (!attachment->smoother) attachment->smoother.emplace();
  attachment->smoother->solve(solver, petsc_solve);
}

void solve_many(PetscErrorCode (*petsc_solve)(KSP, Mat, Mat), KSP solver, Mat b, Mat x) {
  cover(solver, Reach::preconditioner_too);
  check(petsc_solve(solver, b, x));
}

void put_in_stand_ins(KSP solver) {
  StandIns<set_up, max_methods>::put_in(solver->ops->setup);
  StandIns<solve, max_methods>::put_in(solver->ops->solve);
  StandIns<solve_many>::put_in(solver->ops->matsolve);
}

// KSPSetType starts from an empty table.
void create(Solve petsc_create, KSP solver) {
  check(petsc_create(solver));
  if (find_attachment(solver) != nullptr) {
    put_in_stand_ins(solver);
  } else if (settings_of_new_solvers) {
    give_settings(solver, settings_of_new_solvers, false);
  }
}

void watch_new_types() {
  check(KSPInitializePackage());
  surround_creators<StandIns<create, max_methods>>(KSPList);
}

PetscErrorCode forget_settings() {
  settings_of_new_solvers.reset();
  return PetscErrorCode{};
}

}  // namespace

void attach_solver(KSP solver, const SharedSettings& settings) {
  watch_new_types();
  give_settings(solver, settings, true);
  const bool is_set_up = solver->setupstage == KSP_SETUP_NEWRHS;
  cover(solver, is_set_up ? Reach::preconditioner_too : Reach::operator_alone);
}

void attach_new_solvers(const SharedSettings& settings) {
  watch_new_types();
  settings_of_new_solvers = settings;
  check(PetscRegisterFinalize(forget_settings));
}

}  // namespace bitspmv::petsc
