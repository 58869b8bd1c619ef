// What a user chooses for a matrix or a solver, in a call or in PETSc's options database.
#pragma once

#include <petscsys.h>

#include "bitspmv/bitspmv.h"

namespace bitspmv::petsc {

struct Settings {
  bitspmv_build_options options = BITSPMV_BUILD_OPTIONS_INIT;
  bool checks_all_values = false;
  bool fuses = false;
  PetscInt min_entries = PETSC_DECIDE;  ///< on the fullest rank, of a matrix that is offered
};

/// For one matrix. Of the database it reads only -bitspmv_check_values.
[[nodiscard]] Settings matrix_settings(const bitspmv_build_options* given);

/// From -bitspmv_*, with `given` in place of the build options unless it is null. -help lists them.
[[nodiscard]] Settings solver_settings(MPI_Comm communicator, const bitspmv_build_options* given);

/// Throws what a build with these options would, so that the error comes from the user's call.
void check_options(const Settings& settings);

/// -bitspmv
[[nodiscard]] bool is_asked_for_everywhere();

}  // namespace bitspmv::petsc
