// MatMatMult and MatTransposeMatMult with a dense matrix.
#pragma once

#include <petscmat.h>

namespace bitspmv::petsc {

/// Such products that are set up from here on use `multiply_many`, whenever the matrix is attached.
void watch_dense_products(Mat matrix);

}  // namespace bitspmv::petsc
