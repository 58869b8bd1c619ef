#include "petsc/operations.hpp"

#include "petsc/aij.hpp"
#include "petsc/gpu.hpp"

namespace bitspmv::petsc {
namespace {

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
  get_operation(matrix, MATOP_MULT, operations.multiply);
  get_operation(matrix, MATOP_MULT_ADD, operations.multiply_add);
  get_operation(matrix, MATOP_MULT_TRANSPOSE, operations.transposed);
  get_operation(matrix, MATOP_MULT_TRANSPOSE_ADD, operations.transposed_add);
  return operations;
}

void set_operations(Mat matrix, const Operations& operations) {
  set_operation(matrix, MATOP_MULT, operations.multiply);
  set_operation(matrix, MATOP_MULT_ADD, operations.multiply_add);
  set_operation(matrix, MATOP_MULT_TRANSPOSE, operations.transposed);
  set_operation(matrix, MATOP_MULT_TRANSPOSE_ADD, operations.transposed_add);
}

const Operations& petsc_operations_for(Mat matrix) {
  // A matrix for the GPU is made only if the program has one, since it starts CUDA.
  if (memory_of(matrix) == Memory::gpu) {
    static const Operations on_gpu = operations_of_new(MATSEQAIJCUSPARSE);
    return on_gpu;
  }
  if (gpu::is_supported && has_type(matrix, MATMPIAIJCUSPARSE)) {
    static const Operations parallel_on_gpu = operations_of_new(MATMPIAIJCUSPARSE);
    return parallel_on_gpu;
  }
  static const Operations sequential = operations_of_new(MATSEQAIJ);
  static const Operations parallel = operations_of_new(MATMPIAIJ);
  return type_name(matrix).starts_with("mpi") ? parallel : sequential;
}

}  // namespace bitspmv::petsc
