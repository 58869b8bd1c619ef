// For a parallel matrix, PETSc's own operation still runs: it exchanges the halo and calls its
// blocks' operations, which are this library's for the length of that call. So no product stays on
// a block that PETSc may replace, or that a preconditioner may borrow.
#pragma once

#include <array>
#include <cstddef>

#include "petsc/attachment.hpp"
#include "petsc/operations.hpp"

namespace bitspmv::petsc {

/// While it lives, an attachment does the products of its matrix's blocks. With a sweep, they are
/// the two halves of that.
class Diversion {
 public:
  Diversion(Attachment& attachment, const AijBlocks& blocks, const Sweep* sweep = nullptr)
      : attachment_(attachment), blocks_(blocks), sweep_(sweep) {
    for (std::size_t i = 0; i < blocks.count; ++i) before_[i] = operations_of(blocks.at[i]);
    for (Mat block : blocks.all()) set_operations(block, operations_that_run<multiply_block>);
    current = this;
  }
  Diversion(const Diversion&) = delete;
  Diversion& operator=(const Diversion&) = delete;
  ~Diversion() {
    current = nullptr;
    static_cast<void>(guarded("MatMult", [&] {
      for (std::size_t i = 0; i < blocks_.count; ++i) set_operations(blocks_.at[i], before_[i]);
    }));
  }

 private:
  static PetscErrorCode multiply_block(Mat block, bool transposes, Vec x, Vec y, Vec z) {
    return guarded("MatMult", [&] {
      Attachment& attachment = current->attachment_;
      const bool is_diagonal = block == current->blocks_.at[0];
      if (current->sweep_ == nullptr) {
        attachment.multiply(is_diagonal ? 0 : 1, transposes, x, y, z);
      } else if (is_diagonal) {
        attachment.relax(*current->sweep_, x, z);
      } else {
        attachment.relax_halo(*current->sweep_, x, z);
      }
    });
  }

  static inline thread_local Diversion* current = nullptr;

  Attachment& attachment_;
  AijBlocks blocks_;
  const Sweep* sweep_;
  std::array<Operations, AijBlocks::max_count> before_;
};

}  // namespace bitspmv::petsc
