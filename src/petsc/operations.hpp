// The four products in a matrix's table of operations.
#pragma once

#include <petscmat.h>

namespace bitspmv::petsc {

struct Operations {
  using Multiply = PetscErrorCode (*)(Mat, Vec x, Vec z);
  using MultiplyAdd = PetscErrorCode (*)(Mat, Vec x, Vec y, Vec z);

  Multiply multiply = nullptr;
  MultiplyAdd multiply_add = nullptr;
  Multiply transposed = nullptr;
  MultiplyAdd transposed_add = nullptr;

  bool operator==(const Operations&) const = default;

  /// z ← op(A)·x, plus y unless that is null.
  void call(Mat matrix, bool transposes, Vec x, Vec y, Vec z) const;
};

[[nodiscard]] Operations operations_of(Mat matrix);
void set_operations(Mat matrix, const Operations& operations);

/// Those that PETSc gives a new MATSEQAIJ or MATMPIAIJ, whichever the matrix is or derives from.
[[nodiscard]] const Operations& petsc_operations_for(Mat matrix);

/// The table whose four entries all lead to `Run(matrix, transposes, x, y, z)`.
template <PetscErrorCode (*Run)(Mat, bool, Vec, Vec, Vec)>
inline constexpr Operations operations_that_run = {
    [](Mat a, Vec x, Vec z) { return Run(a, false, x, nullptr, z); },
    [](Mat a, Vec x, Vec y, Vec z) { return Run(a, false, x, y, z); },
    [](Mat a, Vec x, Vec z) { return Run(a, true, x, nullptr, z); },
    [](Mat a, Vec x, Vec y, Vec z) { return Run(a, true, x, y, z); }};

}  // namespace bitspmv::petsc
