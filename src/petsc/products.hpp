// The operations that stand in for PETSc's on an attached matrix.
#pragma once

#include "petsc/operations.hpp"

namespace bitspmv::petsc {

extern const Operations attached_operations;

}  // namespace bitspmv::petsc
