// For a MATMPIAIJ, PETSc's own operation still runs: it exchanges the halo and calls its blocks'
// operations, which are this library's for the length of that call. So nothing stays on a block
// that PETSc may replace, or that a preconditioner may borrow.
#include "petsc/products.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "petsc/errors.hpp"
#include "petsc/registry.hpp"

namespace bitspmv::petsc {
namespace {

/// While it lives, an attachment does the products of its matrix's blocks.
class Diversion {
 public:
  Diversion(Attachment& attachment, const AijBlocks& blocks)
      : attachment_(attachment), blocks_(blocks) {
    for (std::size_t i = 0; i < blocks.count; ++i) before_[i] = operations_of(blocks.at[i]);
    for (std::size_t i = 0; i < blocks.count; ++i) {
      set_operations(blocks.at[i], operations_that_run<multiply_block>);
    }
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
      current->attachment_.multiply(block == current->blocks_.at[0] ? 0 : 1, transposes, x, y, z);
    });
  }

  static inline thread_local Diversion* current = nullptr;

  Attachment& attachment_;
  AijBlocks blocks_;
  std::array<Operations, AijBlocks::max_count> before_;
};

PetscErrorCode multiply(Mat matrix, bool transposes, Vec x, Vec y, Vec z) {
  return guarded("MatMult", [&] {
    const AijBlocks blocks = blocks_of(matrix);
    // A conversion in place to a subclass keeps the operations that the subclass inherits.
    if (blocks.count == 0 || (blocks.count > 1 && has_users_product(blocks))) {
      detach(matrix);
      return petsc_operations_for(matrix).call(matrix, transposes, x, y, z);
    }

    Attachment& attachment = attachment_of(matrix);
    attachment.prepare(matrix, blocks, {.transposes = transposes});
    if (blocks.count == 1) return attachment.multiply(0, transposes, x, y, z);
    const Diversion diversion(attachment, blocks);
    petsc_operations_for(matrix).call(matrix, transposes, x, y, z);
  });
}

/// The matrix's operations, with PETSc's own in place of this library's.
Operations detached_operations(Mat matrix) {
  Operations operations = operations_of(matrix);
  const Operations& own = petsc_operations_for(matrix);
  const auto restore = [&](auto Operations::*entry) {
    if (operations.*entry == attached_operations.*entry) operations.*entry = own.*entry;
  };
  restore(&Operations::multiply);
  restore(&Operations::multiply_add);
  restore(&Operations::transposed);
  restore(&Operations::transposed_add);
  return operations;
}

}  // namespace

const Operations attached_operations = operations_that_run<multiply>;

bool has_users_product(Mat matrix) {
  return detached_operations(matrix) != petsc_operations_for(matrix);
}

bool has_users_product(const AijBlocks& blocks) {
  return std::any_of(blocks.at.begin(), blocks.at.begin() + blocks.count,
                     [](Mat block) { return has_users_product(block); });
}

void detach(Mat matrix) {
  set_operations(matrix, detached_operations(matrix));
  remove_attachment(matrix);
}

}  // namespace bitspmv::petsc
