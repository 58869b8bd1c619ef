#include "petsc/offers.hpp"

#include "petsc/products.hpp"
#include "petsc/registry.hpp"

namespace bitspmv::petsc {
namespace {

/// Below these, a build outweighs what the products gain. With host vectors, a GPU must also make
/// up for two copies in each product.
constexpr PetscInt min_entries = 5'000;
constexpr PetscInt min_entries_with_copies = 200'000;

PetscInt min_entries_for(Mat block, const Settings& settings) {
  if (settings.min_entries != PETSC_DECIDE) return settings.min_entries;
  const bool copies =
      memory_of(block) == Memory::host && settings.options.device == BITSPMV_DEVICE_CUDA;
  return copies ? min_entries_with_copies : min_entries;
}

/// Null if the matrix should be attached.
const char* reason_to_leave(Mat matrix, const Settings& settings) {
  const AijBlocks blocks = blocks_of(matrix);
  if (blocks.count == 0) return "its type is not supported";
  MatInfo fullest{};
  check(MatGetInfo(matrix, MAT_GLOBAL_MAX, &fullest));
  if (obstacle_in(matrix)) return "it is factored, or has a product of the user's";
  const auto needed = static_cast<double>(min_entries_for(blocks.at[0], settings));
  return fullest.nz_used < needed ? "it is too small" : nullptr;
}

}  // namespace

void offer(Mat matrix, const SharedSettings& settings, IfAttached if_attached) {
  const char* const reason = reason_to_leave(matrix, *settings);
  if (is_attached(matrix)) {
    const SharedSettings origin = attachment_of(matrix).account()->origin;
    if (origin == nullptr || if_attached == IfAttached::keep) return;
    if (origin == settings && reason == nullptr) return;
    detach(matrix);
  }
  if (reason != nullptr) {
    check(PetscInfo(matrix, "bitspmv leaves this matrix to PETSc: %s\n", reason));
    return;
  }
  auto account = std::make_shared<Account>(*settings);
  account->origin = settings;
  attach(matrix, std::make_unique<Attachment>(account));
}

}  // namespace bitspmv::petsc
