/* A user's program, in C or C++, that multiplies a PETSc matrix through bitspmv. */
#include <bitspmv/interop/petsc.h>

int main(int argc, char** argv) {
  const PetscInt size = 5;
  bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
  Mat a;
  Vec x;
  Vec y;
  PetscReal norm;

  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(MatCreateSeqAIJ(PETSC_COMM_SELF, size, size, 1, NULL, &a));
  for (PetscInt i = 0; i < size; ++i) PetscCall(MatSetValue(a, i, i, 2, INSERT_VALUES));
  PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
  PetscCall(bitspmv_petsc_attach(a, NULL));

  PetscCall(MatCreateVecs(a, &x, &y));
  PetscCall(VecSet(x, 1));
  PetscCall(MatMult(a, x, y));
  PetscCall(VecNorm(y, NORM_1, &norm));
  PetscCall(bitspmv_petsc_get_counts(a, &counts));

  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&y));
  PetscCall(MatDestroy(&a));
  PetscCall(PetscFinalize());
  return norm == 2 * size && counts.products == 1 ? 0 : 1;
}
