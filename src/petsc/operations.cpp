#include "petsc/operations.hpp"

#include <bit>

#include "petsc/aij.hpp"
#include "petsc/errors.hpp"

namespace bitspmv::petsc {
namespace {

// PETSc's type for an entry of the table varies between releases.
template <class Entry>
Entry entry_type(PetscErrorCode (*)(Mat, MatOperation, Entry));
using Entry = decltype(entry_type(MatSetOperation));

template <class Function>
void get(Mat matrix, MatOperation operation, Function& function) {
  Entry entry = nullptr;
  check(MatGetOperation(matrix, operation, &entry));
  function = std::bit_cast<Function>(entry);
}

template <class Function>
void set(Mat matrix, MatOperation operation, Function function) {
  check(MatSetOperation(matrix, operation, std::bit_cast<Entry>(function)));
}

Operations operations_of_new(MatType type) {
  Mat matrix = nullptr;
  check(MatCreate(PETSC_COMM_SELF, &matrix));
  // Options such as -mat_seqaij_type are for the user's matrices.
  check(MatSetOptionsPrefix(matrix, "bitspmv_probe_"));
  check(MatSetSizes(matrix, 0, 0, 0, 0));
  check(MatSetType(matrix, type));
  const Operations operations = operations_of(matrix);
  check(MatDestroy(&matrix));
  return operations;
}

}  // namespace

void Operations::call(Mat matrix, bool transposes, Vec x, Vec y, Vec z) const {
  if (y == nullptr) {
    check((transposes ? transposed : multiply)(matrix, x, z));
  } else {
    check((transposes ? transposed_add : multiply_add)(matrix, x, y, z));
  }
}

Operations operations_of(Mat matrix) {
  Operations operations;
  get(matrix, MATOP_MULT, operations.multiply);
  get(matrix, MATOP_MULT_ADD, operations.multiply_add);
  get(matrix, MATOP_MULT_TRANSPOSE, operations.transposed);
  get(matrix, MATOP_MULT_TRANSPOSE_ADD, operations.transposed_add);
  return operations;
}

void set_operations(Mat matrix, const Operations& operations) {
  set(matrix, MATOP_MULT, operations.multiply);
  set(matrix, MATOP_MULT_ADD, operations.multiply_add);
  set(matrix, MATOP_MULT_TRANSPOSE, operations.transposed);
  set(matrix, MATOP_MULT_TRANSPOSE_ADD, operations.transposed_add);
}

const Operations& petsc_operations_for(Mat matrix) {
  static const Operations sequential = operations_of_new(MATSEQAIJ);
  static const Operations parallel = operations_of_new(MATMPIAIJ);
  return type_name(matrix).starts_with("mpi") ? parallel : sequential;
}

}  // namespace bitspmv::petsc
