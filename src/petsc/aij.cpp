#include "petsc/aij.hpp"

// For the state counters, which have no public interface in PETSc 3.18.
#include <petsc/private/petscimpl.h>

#include <atomic>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {
namespace {

using Retrieve = PetscErrorCode (*)(Mat);
constexpr const char* retrieve_key = "MatRetrieveValues_C";
// Not kept with the matrix, since its duplicates inherit the replacement.
std::atomic<Retrieve> petsc_retrieve = nullptr;

// PETSc's MatRetrieveValues overwrites the values and raises no counter.
PetscErrorCode retrieve_and_raise_state(Mat block) {
  return guarded("MatRetrieveValues", [&] {
    check(petsc_retrieve.load()(block));
    check(PetscObjectStateIncrease(as_object(block)));
  });
}

}  // namespace

bool has_type(Mat matrix, MatType type) {
  PetscBool answer = PETSC_FALSE;
  check(PetscObjectTypeCompare(as_object(matrix), type, &answer));
  return answer == PETSC_TRUE;
}

std::string type_name(Mat matrix) {
  MatType type = nullptr;
  check(MatGetType(matrix, &type));
  return type == nullptr ? "not set" : type;
}

AijBlocks blocks_of(Mat matrix) {
  if (has_type(matrix, MATSEQAIJ)) return {.at = {matrix}, .count = 1};
  if (!has_type(matrix, MATMPIAIJ)) return {};
  Mat diagonal = nullptr;
  Mat off_diagonal = nullptr;
  check(MatMPIAIJGetSeqAIJ(matrix, &diagonal, &off_diagonal, nullptr));
  if (!has_type(diagonal, MATSEQAIJ) || !has_type(off_diagonal, MATSEQAIJ)) return {};
  return {.at = {diagonal, off_diagonal}, .count = 2};
}

CsrArrays arrays_of(Mat block) {
  PetscInt rows = 0;
  PetscInt cols = 0;
  check(MatGetLocalSize(block, &rows, &cols));
  // A block without rows may have no arrays.
  static constexpr PetscInt no_rows[] = {0};
  if (rows == 0) return {cols, no_rows, {}, {}};

  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  PetscScalar* values = nullptr;
  check(MatSeqAIJGetCSRAndMemType(block, &offsets, &columns, &values, nullptr));
  const auto entries = static_cast<std::size_t>(offsets[rows]);
  return {
      cols, {offsets, static_cast<std::size_t>(rows) + 1}, {columns, entries}, {values, entries}};
}

Stamp stamp_of(Mat matrix, Mat block) {
  Stamp stamp;
  check(PetscObjectGetId(as_object(block), &stamp.block));
  check(PetscObjectStateGet(as_object(block), &stamp.block_state));
  check(PetscObjectStateGet(as_object(matrix), &stamp.matrix_state));
  return stamp;
}

void watch(Mat block) {
  Retrieve current = nullptr;
  check(PetscObjectQueryFunction(as_object(block), retrieve_key, &current));
  if (current == nullptr || current == retrieve_and_raise_state) return;
  petsc_retrieve = current;
  check(PetscObjectComposeFunction(as_object(block), retrieve_key, retrieve_and_raise_state));
}

}  // namespace bitspmv::petsc
