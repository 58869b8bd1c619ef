// What this library reads of an AIJ matrix, and how it learns of a change.
#pragma once

#include <petscmat.h>

#include <array>
#include <cstddef>
#include <string>

#include "petsc/host_matrix.hpp"

namespace bitspmv::petsc {

template <class Handle>
PetscObject as_object(Handle handle) {
  return reinterpret_cast<PetscObject>(handle);
}

[[nodiscard]] bool has_type(Mat matrix, MatType type);
[[nodiscard]] std::string type_name(Mat matrix);

/// A MATSEQAIJ is its own block, and a MATMPIAIJ has a diagonal and an off-diagonal one. PETSc
/// replaces them at will, so the handles serve for one call only.
struct AijBlocks {
  static constexpr std::size_t max_count = 2;
  std::array<Mat, max_count> at{};
  std::size_t count = 0;
};
/// There are none for any other type. A subclass may keep its current values elsewhere.
[[nodiscard]] AijBlocks blocks_of(Mat matrix);

[[nodiscard]] CsrArrays arrays_of(Mat block);

/// Differs after every change to a block that PETSc knows of, once `watch` has seen the block.
struct Stamp {
  PetscObjectId block = 0;
  PetscObjectState block_state = 0;
  PetscObjectState matrix_state = 0;  ///< some changes raise only this, and some only the block's

  bool operator==(const Stamp&) const = default;
};
[[nodiscard]] Stamp stamp_of(Mat matrix, Mat block);
void watch(Mat block);

}  // namespace bitspmv::petsc
