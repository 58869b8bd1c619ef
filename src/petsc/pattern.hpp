// Enough of a block's pattern to tell whether new values fit an updatable copy.
#pragma once

#include <algorithm>
#include <vector>

#include "petsc/aij.hpp"

namespace bitspmv::petsc {

/// On the host the indices are compared, which is cheap and relies on no counter. On the GPU that
/// would take many times as long as the update, so there it trusts the counter that PETSc's own
/// copy follows.
class Pattern {
 public:
  Pattern(Mat block, const CsrArrays& csr) : csr_(csr), version_(pattern_version_of(block)) {
    if (csr.memory == Memory::gpu) return;
    offsets_.assign(csr.offsets.begin(), csr.offsets.end());
    columns_.assign(csr.columns.begin(), csr.columns.end());
  }

  [[nodiscard]] bool matches(Mat block, const CsrArrays& csr) const {
    if (csr.memory != csr_.memory || csr.cols != csr_.cols) return false;
    if (csr.memory == Memory::host) {
      return std::ranges::equal(offsets_, csr.offsets) && std::ranges::equal(columns_, csr.columns);
    }
    return pattern_version_of(block) == version_ && csr.offsets.size() == csr_.offsets.size() &&
           csr.columns.data() == csr_.columns.data() && csr.columns.size() == csr_.columns.size();
  }

 private:
  CsrArrays csr_;  ///< for its sizes and addresses alone
  Version version_;
  std::vector<PetscInt> offsets_;
  std::vector<PetscInt> columns_;
};

}  // namespace bitspmv::petsc
