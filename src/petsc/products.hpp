// The operations that stand in for PETSc's on an attached matrix.
#pragma once

#include "petsc/aij.hpp"
#include "petsc/operations.hpp"

namespace bitspmv::petsc {

extern const Operations attached_operations;

/// Whether one of the four is neither PETSc's nor this library's.
[[nodiscard]] bool has_users_product(Mat matrix);
[[nodiscard]] bool has_users_product(const AijBlocks& blocks);

void detach(Mat matrix);

}  // namespace bitspmv::petsc
