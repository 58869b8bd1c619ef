// What this library reads of an AIJ matrix, and how it learns of a change.
#pragma once

#include <petscmat.h>

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "petsc/arrays.hpp"
#include "petsc/objects.hpp"

namespace bitspmv::petsc {

[[nodiscard]] std::string type_name(Mat matrix);

/// A sequential matrix is its own block, and a parallel one has a diagonal and an off-diagonal one.
/// PETSc replaces them at will, so the handles serve for one call only.
struct AijBlocks {
  static constexpr std::size_t max_count = 2;
  std::array<Mat, max_count> at{};
  std::size_t count = 0;

  [[nodiscard]] std::span<const Mat> all() const { return {at.data(), count}; }
};
/// There are none unless the type is aij or aijcusparse. Another subclass may keep its current
/// values elsewhere.
[[nodiscard]] AijBlocks blocks_of(Mat matrix);

/// Where PETSc would multiply the block.
[[nodiscard]] Memory memory_of(Mat block);
[[nodiscard]] CsrArrays arrays_of(Mat block);

/// Differs after every change to a block that PETSc knows of, once `watch` has seen the block.
struct Stamp {
  Version block;
  Version matrix;  ///< some changes raise only this state, and some only the block's
  Memory memory = Memory::host;

  bool operator==(const Stamp&) const = default;
};
[[nodiscard]] Stamp stamp_of(Mat matrix, Mat block);
void watch(Mat block);
/// The same for the blocks that MatCreateSubMatrices refills from this matrix.
void watch_submatrices(Mat matrix);
/// Tells PETSc that the values on the host are new, and so that its copy on a GPU is old.
void record_change_on_host(Mat block);

/// Its state is PETSc's count of the changes to the pattern.
[[nodiscard]] Version pattern_version_of(Mat matrix);

}  // namespace bitspmv::petsc
