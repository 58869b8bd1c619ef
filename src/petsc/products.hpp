// The operations that stand in for PETSc's on an attached matrix.
#pragma once

#include <memory>
#include <optional>

#include "petsc/attachment.hpp"
#include "petsc/errors.hpp"

namespace bitspmv::petsc {

/// Why the matrix cannot be attached, whether it is assembled or not.
[[nodiscard]] std::optional<Refusal> obstacle_in(Mat matrix);

/// There must be no obstacle. The copies that the attachment lacks are built on first use.
void attach(Mat matrix, std::unique_ptr<Attachment> attachment);
void detach(Mat matrix);

/// The blocks of a matrix whose MatMult is this library's. Any other matrix has none.
[[nodiscard]] AijBlocks attached_blocks_of(Mat matrix);
[[nodiscard]] inline bool is_attached(Mat matrix) { return attached_blocks_of(matrix).count > 0; }

/// Whether the matrix is attached, and square with its rows and columns spread alike.
[[nodiscard]] bool can_relax(Mat matrix);
void relax(Mat matrix, const Sweep& sweep, Vec x, Vec y);

}  // namespace bitspmv::petsc
