#include "petsc/hierarchy.hpp"

// PCMGGetSmootherUp would split a level's one smoother in two, and the residual has no getter.
#include <petsc/private/pcmgimpl.h>

#include <algorithm>
#include <array>
#include <span>

#include "petsc/objects.hpp"

namespace bitspmv::petsc {
namespace {

constexpr std::array multigrid_types{PCMG, PCGAMG, PCML, PCHMG, PCEXOTIC};

void find_levels(PC pc, Parts& parts) {
  const auto& multigrid = *static_cast<const PC_MG*>(pc->data);
  if (multigrid.levels == nullptr) return;
  for (PC_MG_Levels* level : std::span(multigrid.levels, multigrid.nlevels)) {
    for (Mat matrix : {level->A, level->interpolate, level->restrct}) {
      if (matrix != nullptr) parts.matrices.push_back(matrix);
    }
    parts.solvers.push_back(level->smoothd);
    if (level->smoothu != level->smoothd) parts.solvers.push_back(level->smoothu);
    parts.residuals.push_back(&level->residual);
  }
}

void add_splits(PC pc, PetscErrorCode (*get)(PC, PetscInt*, KSP**), Parts& parts) {
  PetscInt count = 0;
  KSP* solvers = nullptr;
  check(get(pc, &count, &solvers));
  parts.solvers.insert(parts.solvers.end(), solvers, solvers + count);
  check(PetscFree(solvers));
}

void find_splits(PC pc, Parts& parts) {
  add_splits(pc, PCFieldSplitGetSubKSP, parts);
  PCCompositeType type = PC_COMPOSITE_ADDITIVE;
  check(PCFieldSplitGetType(pc, &type));
  if (type == PC_COMPOSITE_SCHUR) add_splits(pc, PCFieldSplitSchurGetSubKSP, parts);
}

void find_subdomains(PC pc, PetscErrorCode (*get)(PC, PetscInt*, PetscInt*, KSP**), Parts& parts) {
  PetscInt count = 0;
  KSP* solvers = nullptr;
  check(get(pc, &count, nullptr, &solvers));
  parts.solvers.insert(parts.solvers.end(), solvers, solvers + count);
}

void find_in_members(PC pc, Parts& parts) {
  PetscInt count = 0;
  check(PCCompositeGetNumberPC(pc, &count));
  for (PetscInt i = 0; i < count; ++i) {
    PC member = nullptr;
    check(PCCompositeGetPC(pc, i, &member));
    // Older releases leave this to the first PCApply.
    check(PCSetUp(member));
    find_parts(member, parts);
  }
}

}  // namespace

void find_parts(PC pc, Parts& parts) {
  if (pc == nullptr || !static_cast<bool>(pc->setupcalled)) return;
  if (std::ranges::any_of(multigrid_types, [&](PCType type) { return has_type(pc, type); })) {
    find_levels(pc, parts);
  } else if (has_type(pc, PCFIELDSPLIT)) {
    find_splits(pc, parts);
  } else if (has_type(pc, PCBJACOBI)) {
    find_subdomains(pc, PCBJacobiGetSubKSP, parts);
  } else if (has_type(pc, PCASM)) {
    find_subdomains(pc, PCASMGetSubKSP, parts);
  } else if (has_type(pc, PCCOMPOSITE)) {
    find_in_members(pc, parts);
  } else if (has_type(pc, PCKSP)) {
    check(PCKSPGetKSP(pc, &parts.solvers.emplace_back()));
  }
}

}  // namespace bitspmv::petsc
