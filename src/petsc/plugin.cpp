// What -dll_append libbitspmv_petsc.so -bitspmv does.
//
// A matrix is offered at its assembly, which serves programs without a solver. Duplicates and
// conversions in place get past that, and are offered by the solvers that use them.
#include <petscksp.h>

#include <memory>

#include "petsc/aij.hpp"
#include "petsc/creators.hpp"
#include "petsc/operations.hpp"
#include "petsc/solvers.hpp"

namespace bitspmv::petsc {
namespace {

SharedSettings settings;

void end_assembly(PetscErrorCode (*end)(Mat, MatAssemblyType), Mat matrix, MatAssemblyType type) {
  check(end(matrix, type));
  if (type != MAT_FINAL_ASSEMBLY) return;
  watch_submatrices(matrix);
  offer(matrix, settings, IfAttached::keep);
}

void create(PetscErrorCode (*petsc_create)(Mat), Mat matrix) {
  check(petsc_create(matrix));
  surround_operation<StandIns<end_assembly>>(matrix, MATOP_ASSEMBLY_END);
}

}  // namespace
}  // namespace bitspmv::petsc

// NOLINTNEXTLINE(readability-identifier-naming): PETSc looks for this name.
extern "C" PetscErrorCode PetscDLLibraryRegister_bitspmv_petsc() {
  using namespace bitspmv::petsc;
  return guarded(__func__, [] {
    settings = std::make_shared<const Settings>(solver_settings(PETSC_COMM_WORLD, nullptr));
    if (!is_asked_for_everywhere()) return;
    check_options(*settings);
    attach_new_solvers(settings);
    check(MatInitializePackage());
    for (const char* type : {MATSEQAIJ, MATMPIAIJ, MATSEQAIJCUSPARSE, MATMPIAIJCUSPARSE}) {
      surround_creator<StandIns<create>>(MatList, type);
    }
  });
}
