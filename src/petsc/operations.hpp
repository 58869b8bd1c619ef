// A matrix's table of operations, and the four products in it.
#pragma once

#include <petscmat.h>

#include <bit>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {

// PETSc's type for an entry of the table varies between releases.
template <class Entry>
Entry entry_type(PetscErrorCode (*)(Mat, MatOperation, Entry));
using TableEntry = decltype(entry_type(MatSetOperation));

template <class Function>
void get_operation(Mat matrix, MatOperation operation, Function& function) {
  TableEntry entry = nullptr;
  check(MatGetOperation(matrix, operation, &entry));
  function = std::bit_cast<Function>(entry);
}

template <class Function>
void set_operation(Mat matrix, MatOperation operation, Function function) {
  check(MatSetOperation(matrix, operation, std::bit_cast<TableEntry>(function)));
}

/// Puts one of the `StandIns` in place of an operation, if the matrix has it.
template <class StandIns>
void surround_operation(Mat matrix, MatOperation operation) {
  typename StandIns::Function function = nullptr;
  get_operation(matrix, operation, function);
  StandIns::put_in(function);
  set_operation(matrix, operation, function);
}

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

/// Those that PETSc gives a new matrix of the AIJ type that this one is or derives from.
[[nodiscard]] const Operations& petsc_operations_for(Mat matrix);

/// The table whose four entries all lead to `Run(matrix, transposes, x, y, z)`.
template <PetscErrorCode (*Run)(Mat, bool, Vec, Vec, Vec)>
inline constexpr Operations operations_that_run = {
    [](Mat a, Vec x, Vec z) { return Run(a, false, x, nullptr, z); },
    [](Mat a, Vec x, Vec y, Vec z) { return Run(a, false, x, y, z); },
    [](Mat a, Vec x, Vec z) { return Run(a, true, x, nullptr, z); },
    [](Mat a, Vec x, Vec y, Vec z) { return Run(a, true, x, y, z); }};

}  // namespace bitspmv::petsc
