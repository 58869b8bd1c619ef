// PETSc's own GPU. With a PETSc that has none, no block lives there and these calls refuse.
#pragma once

#include <petscmat.h>

#include "bitspmv/bitspmv.h"
#include "petsc/arrays.hpp"

// Older releases lack the calls, or keep 32-bit indices on the GPU whatever PetscInt is.
#if defined(PETSC_HAVE_CUDA) &&    \
    (PETSC_VERSION_GE(3, 26, 0) || \
     (PETSC_VERSION_GE(3, 20, 0) && !defined(PETSC_USE_64BIT_INDICES)))
#define BITSPMV_PETSC_HAS_GPU
#endif

namespace bitspmv::petsc::gpu {

#ifdef BITSPMV_PETSC_HAS_GPU
inline constexpr bool is_supported = true;
#else
inline constexpr bool is_supported = false;
#endif

/// Those of PETSc's current device context.
[[nodiscard]] int ordinal();
[[nodiscard]] bitspmv_stream stream();
void wait();

/// Of a MATSEQAIJCUSPARSE. PETSc first copies to the GPU what has changed on the host.
[[nodiscard]] CsrArrays arrays_of(Mat block);

/// This rank's part of VecCopy.
void copy(Vec from, Vec to);

/// For the GPU's columns in -log_view.
void log_start();
void log_end(double flops);

}  // namespace bitspmv::petsc::gpu
