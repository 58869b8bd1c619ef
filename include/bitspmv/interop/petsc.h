/* The products of a PETSc AIJ matrix through bitspmv, for C and C++. Link bitspmv::petsc.
 *
 * PETSc keeps the partitioning, the halo exchange and the solvers. Each call reports a failure
 * through PETSc's error handler, and only bitspmv_petsc_attach_solver communicates. */
#ifndef BITSPMV_INTEROP_PETSC_H
#define BITSPMV_INTEROP_PETSC_H

#include <petscksp.h>

#include "bitspmv/bitspmv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* From here on MatMult, MatMultAdd, their transposes and MatMatMult with a dense matrix multiply
 * this rank's blocks with bitspmv. `matrix` is assembled, is of type aij or aijcusparse, and keeps
 * that type. bitspmv keeps a copy of each block, which follows every change that PETSc knows of,
 * until MatDestroy.
 *
 * Null options are the defaults, but `threads` = 0 means one thread here: the ranks have the cores.
 * `stream` is ignored, and so are `device` and `ordinal` while PETSc has the matrix on a GPU. A
 * second call replaces the options. After a failure the matrix multiplies as it did before. */
PetscErrorCode bitspmv_petsc_attach(Mat matrix, const bitspmv_build_options* options);

/* Attaches the solver's operator, and the operator, interpolation and restriction of each multigrid
 * level, now and whenever the solver is set up again. Those that are too small to gain, or of
 * another type, stay PETSc's. With -bitspmv_fuse, each step of Chebyshev with Jacobi takes one
 * pass.
 *
 * Every rank of the solver calls it, before or after the set-up. Null options are read from
 * -bitspmv_*. A second call replaces the options. */
PetscErrorCode bitspmv_petsc_attach_solver(KSP solver, const bitspmv_build_options* options);

/* Gives the products back to PETSc and frees the copies. Any other matrix is left as it is. */
PetscErrorCode bitspmv_petsc_detach(Mat matrix);

/* What bitspmv has done on this rank since the latest bitspmv_petsc_attach, counted by block. A
 * MATSEQAIJ is one block; a MATMPIAIJ has two on every rank, even if they are empty. */
typedef struct bitspmv_petsc_counts {
  size_t size;
  int64_t products;
  int64_t builds;  /* copies made from scratch; their transposes do not count */
  int64_t updates; /* copies that only took new values */
} bitspmv_petsc_counts;
#define BITSPMV_PETSC_COUNTS_INIT \
  { sizeof(bitspmv_petsc_counts), 0, 0, 0 }

/* All are 0 for a matrix whose products are PETSc's. */
PetscErrorCode bitspmv_petsc_get_counts(Mat matrix, bitspmv_petsc_counts* counts);

#ifdef __cplusplus
}
#endif

#endif
