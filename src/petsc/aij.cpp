#include "petsc/aij.hpp"

#include "petsc/errors.hpp"
#include "petsc/gpu.hpp"
#include "petsc/operations.hpp"
#include "petsc/stand_ins.hpp"

namespace bitspmv::petsc {
namespace {

// PETSc's MatRetrieveValues overwrites the values and raises no counter.
void retrieve_and_raise_state(PetscErrorCode (*retrieve)(Mat), Mat block) {
  check(retrieve(block));
  record_change_on_host(block);
}

// Nor does the routine that refills a copy of a whole parallel matrix.
void refill_and_raise_states(PetscErrorCode (*create)(Mat, PetscInt, const IS*, const IS*, MatReuse,
                                                      Mat**),
                             Mat matrix, PetscInt count, const IS* rows, const IS* cols,
                             MatReuse reuse, Mat** parts) {
  check(create(matrix, count, rows, cols, reuse, parts));
  if (reuse != MAT_REUSE_MATRIX) return;
  for (Mat part : std::span(*parts, count)) raise_state(as_object(part));
}

bool is_block(Mat matrix) {
  return has_type(matrix, MATSEQAIJ) || (gpu::is_supported && has_type(matrix, MATSEQAIJCUSPARSE));
}

bool is_parallel(Mat matrix) {
  return has_type(matrix, MATMPIAIJ) || (gpu::is_supported && has_type(matrix, MATMPIAIJCUSPARSE));
}

}  // namespace

std::string type_name(Mat matrix) {
  MatType type = nullptr;
  check(MatGetType(matrix, &type));
  return type == nullptr ? "not set" : type;
}

AijBlocks blocks_of(Mat matrix) {
  if (is_block(matrix)) return {.at = {matrix}, .count = 1};
  if (!is_parallel(matrix)) return {};
  Mat diagonal = nullptr;
  Mat off_diagonal = nullptr;
  check(MatMPIAIJGetSeqAIJ(matrix, &diagonal, &off_diagonal, nullptr));
  if (!is_block(diagonal) || !is_block(off_diagonal)) return {};
  return {.at = {diagonal, off_diagonal}, .count = 2};
}

Memory memory_of(Mat block) {
  if (!gpu::is_supported || !has_type(block, MATSEQAIJCUSPARSE)) return Memory::host;
  PetscBool is_bound = PETSC_FALSE;
  check(MatBoundToCPU(block, &is_bound));
  return is_bound == PETSC_TRUE ? Memory::host : Memory::gpu;
}

CsrArrays arrays_of(Mat block) {
  PetscInt rows = 0;
  PetscInt cols = 0;
  check(MatGetLocalSize(block, &rows, &cols));
  const Memory memory = memory_of(block);
  // A block without rows may have no arrays.
  static constexpr PetscInt no_rows[] = {0};
  if (rows == 0) return {cols, no_rows, {}, {}, memory};
  if (memory == Memory::gpu) return gpu::arrays_of(block);

  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  PetscScalar* values = nullptr;
  check(MatSeqAIJGetCSRAndMemType(block, &offsets, &columns, &values, nullptr));
  const auto entries = static_cast<std::size_t>(offsets[rows]);
  return {
      cols, {offsets, static_cast<std::size_t>(rows) + 1}, {columns, entries}, {values, entries}};
}

Stamp stamp_of(Mat matrix, Mat block) {
  return {version_of(as_object(block)), version_of(as_object(matrix)), memory_of(block)};
}

void record_change_on_host(Mat block) {
  PetscScalar* values = nullptr;
  check(MatSeqAIJGetArrayWrite(block, &values));
  check(MatSeqAIJRestoreArrayWrite(block, &values));
  raise_state(as_object(block));
}

void watch(Mat block) {
  surround_method<StandIns<retrieve_and_raise_state>>(as_object(block), "MatRetrieveValues_C");
}

void watch_submatrices(Mat matrix) {
  if (!is_parallel(matrix)) return;
  surround_operation<StandIns<refill_and_raise_states>>(matrix, MATOP_CREATE_SUBMATRICES);
}

Version pattern_version_of(Mat matrix) {
  Version version = version_of(as_object(matrix));
  check(MatGetNonzeroState(matrix, &version.state));
  return version;
}

}  // namespace bitspmv::petsc
