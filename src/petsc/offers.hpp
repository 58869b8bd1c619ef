// Attaches a matrix that the user has not named, if it stands to gain.
#pragma once

#include <petscmat.h>

#include <memory>

#include "petsc/settings.hpp"

namespace bitspmv::petsc {

using SharedSettings = std::shared_ptr<const Settings>;

/// What becomes of a matrix that an earlier offer has attached. The user's are always kept.
enum class IfAttached { keep, replace };

/// Collective, so that all ranks decide alike: PETSc's vector operations are collective too, and a
/// fused step leaves them out.
void offer(Mat matrix, const SharedSettings& settings, IfAttached if_attached);

}  // namespace bitspmv::petsc
