// Which attachment belongs to which matrix.
#pragma once

#include <memory>

#include "petsc/attachment.hpp"

namespace bitspmv::petsc {

/// The matrix owns it from here on, in place of any that it had.
void store_attachment(Mat matrix, std::unique_ptr<Attachment> attachment);
void remove_attachment(Mat matrix);

/// For a matrix that has this library's operations. If PETSc has dropped its attachment, it gets a
/// new one with the same account.
[[nodiscard]] Attachment& attachment_of(Mat matrix);

}  // namespace bitspmv::petsc
