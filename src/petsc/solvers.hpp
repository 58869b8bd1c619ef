// What this library keeps with a solver, and does before each of its solves.
#pragma once

#include <petscksp.h>

#include "petsc/offers.hpp"

namespace bitspmv::petsc {

/// Offers the matrices that the solver has now, and those that it has at each later solve.
void attach_solver(KSP solver, const SharedSettings& settings);

/// The same for every solver that gets a type from here on, until PetscFinalize.
void attach_new_solvers(const SharedSettings& settings);

}  // namespace bitspmv::petsc
