#include "petsc/products.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "petsc/dense_products.hpp"
#include "petsc/diversion.hpp"
#include "petsc/gpu.hpp"
#include "petsc/registry.hpp"
#include "petsc/stand_ins.hpp"

namespace bitspmv::petsc {
namespace {

PetscErrorCode multiply(Mat matrix, bool transposes, Vec x, Vec y, Vec z);
constexpr Operations attached_operations = operations_that_run<multiply>;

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

/// Whether one of the four is neither PETSc's nor this library's.
bool has_users_product(Mat matrix) {
  return detached_operations(matrix) != petsc_operations_for(matrix);
}

/// A conversion in place to a subclass keeps the operations that the subclass inherits, and the
/// user may replace a block's product at any time.
AijBlocks usable_blocks_of(Mat matrix) {
  const AijBlocks blocks = blocks_of(matrix);
  return blocks.count > 1 && std::ranges::any_of(blocks.all(), has_users_product) ? AijBlocks{}
                                                                                  : blocks;
}

PetscErrorCode multiply(Mat matrix, bool transposes, Vec x, Vec y, Vec z) {
  return guarded("MatMult", [&] {
    const AijBlocks blocks = usable_blocks_of(matrix);
    if (blocks.count == 0) {
      detach(matrix);
      return petsc_operations_for(matrix).call(matrix, transposes, x, y, z);
    }

    Attachment& attachment = attachment_of(matrix);
    using enum Attachment::Use;
    attachment.prepare(matrix, blocks, transposes ? transposed_products : products);
    if (blocks.count == 1) return attachment.multiply(0, transposes, x, y, z);
    const Diversion diversion(attachment, blocks);
    petsc_operations_for(matrix).call(matrix, transposes, x, y, z);
  });
}

void take_over_operations(Mat matrix) {
  set_operations(matrix, attached_operations);
  watch_dense_products(matrix);
}

// MatBindToCPU gives a sequential matrix PETSc's products again. On the way back to the GPU, it
// overlooks what has changed on the host meanwhile.
void bind_and_stay(PetscErrorCode (*bind)(Mat, PetscBool), Mat matrix, PetscBool to_cpu) {
  const AijBlocks blocks = attached_blocks_of(matrix);
  std::vector<Mat> were_bound;
  // A sequential matrix has its new flag already.
  std::ranges::copy_if(blocks.all(), std::back_inserter(were_bound), [&](Mat block) {
    return block == matrix ? to_cpu == PETSC_FALSE : memory_of(block) == Memory::host;
  });
  check(bind(matrix, to_cpu));
  if (blocks.count > 0) take_over_operations(matrix);
  for (Mat block : were_bound) record_change_on_host(block);
}

}  // namespace

std::optional<Refusal> obstacle_in(Mat matrix) {
  MatFactorType factor = MAT_FACTOR_NONE;
  check(MatGetFactorType(matrix, &factor));
  if (factor != MAT_FACTOR_NONE) return Refusal{PETSC_ERR_ARG_WRONGSTATE, "the matrix is factored"};
  const AijBlocks blocks = blocks_of(matrix);
  if (blocks.count == 0) {
    const std::string types = gpu::is_supported ? "aij or aijcusparse" : "aij";
    return Refusal{PETSC_ERR_SUP, "the matrix and its blocks must be " + types + "; its type is " +
                                      type_name(matrix)};
  }
  if (has_users_product(matrix) || std::ranges::any_of(blocks.all(), has_users_product)) {
    return Refusal{PETSC_ERR_SUP,
                   "a product of the matrix or of a block has been replaced with MatSetOperation"};
  }
  return std::nullopt;
}

void attach(Mat matrix, std::unique_ptr<Attachment> attachment) {
  store_attachment(matrix, std::move(attachment));
  take_over_operations(matrix);
  surround_operation<StandIns<bind_and_stay>>(matrix, MATOP_BIND_TO_CPU);
}

void detach(Mat matrix) {
  set_operations(matrix, detached_operations(matrix));
  remove_attachment(matrix);
}

AijBlocks attached_blocks_of(Mat matrix) {
  if (operations_of(matrix).multiply != attached_operations.multiply) return {};
  return usable_blocks_of(matrix);
}

bool can_relax(Mat matrix) {
  if (!is_attached(matrix)) return false;
  PetscBool is_congruent = PETSC_FALSE;
  check(MatHasCongruentLayouts(matrix, &is_congruent));
  return is_congruent == PETSC_TRUE;
}

void relax(Mat matrix, const Sweep& sweep, Vec x, Vec y) {
  const AijBlocks blocks = blocks_of(matrix);
  Attachment& attachment = attachment_of(matrix);
  attachment.prepare(matrix, blocks, Attachment::Use::sweeps);
  if (blocks.count == 1) return attachment.relax(sweep, x, y);
  const Diversion diversion(attachment, blocks, &sweep);
  petsc_operations_for(matrix).call(matrix, false, x, nullptr, y);
}

}  // namespace bitspmv::petsc
