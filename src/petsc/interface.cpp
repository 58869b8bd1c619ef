// The functions of bitspmv/interop/petsc.h.
#include <memory>
#include <utility>

#include "bitspmv/interop/petsc.h"
#include "c/conversions.hpp"
#include "petsc/errors.hpp"
#include "petsc/products.hpp"
#include "petsc/registry.hpp"

using namespace bitspmv;
using namespace bitspmv::petsc;

namespace {

AijBlocks supported_blocks_of(Mat matrix) {
  PetscBool is_assembled = PETSC_FALSE;
  check(MatAssembled(matrix, &is_assembled));
  if (is_assembled == PETSC_FALSE) refuse(PETSC_ERR_ARG_WRONGSTATE, "the matrix is not assembled");
  MatFactorType factor = MAT_FACTOR_NONE;
  check(MatGetFactorType(matrix, &factor));
  if (factor != MAT_FACTOR_NONE) refuse(PETSC_ERR_ARG_WRONGSTATE, "the matrix is factored");

  const AijBlocks blocks = blocks_of(matrix);
  if (blocks.count == 0) {
    refuse(PETSC_ERR_SUP, "the matrix must be seqaij, or mpiaij with seqaij blocks; its type is " +
                              type_name(matrix));
  }
  if (has_users_product(matrix) || has_users_product(blocks)) {
    refuse(PETSC_ERR_SUP,
           "a product of the matrix or of a block has been replaced with MatSetOperation");
  }
  return blocks;
}

bool is_asked_to_check_all_values() {
  PetscBool is_asked = PETSC_FALSE;
  check(PetscOptionsGetBool(nullptr, nullptr, "-bitspmv_check_values", &is_asked, nullptr));
  return is_asked == PETSC_TRUE;
}

}  // namespace

PetscErrorCode bitspmv_petsc_attach(Mat matrix, const bitspmv_build_options* options) {
  return guarded(__func__, [&] {
    const AijBlocks blocks = supported_blocks_of(c::non_null(matrix, "matrix"));
    auto account = std::make_shared<Account>();
    if (options != nullptr) *account = Account(c::read_struct(options, "options"));
    account->options.size = sizeof account->options;
    account->checks_all_values = is_asked_to_check_all_values();

    auto attachment = std::make_unique<Attachment>(account);
    attachment->prepare(matrix, blocks, {});
    store_attachment(matrix, std::move(attachment));
    set_operations(matrix, attached_operations);
  });
}

PetscErrorCode bitspmv_petsc_detach(Mat matrix) {
  return guarded(__func__, [&] { detach(c::non_null(matrix, "matrix")); });
}

PetscErrorCode bitspmv_petsc_get_counts(Mat matrix, bitspmv_petsc_counts* counts) {
  return guarded(__func__, [&] {
    bitspmv_petsc_counts ours = BITSPMV_PETSC_COUNTS_INIT;
    if (operations_of(c::non_null(matrix, "matrix")).multiply == attached_operations.multiply &&
        blocks_of(matrix).count > 0) {
      ours = attachment_of(matrix).account()->counts;
    }
    c::write_struct(counts, ours, "counts");
  });
}
