#include "petsc/registry.hpp"

#include <mutex>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {
namespace {

constexpr const char* key = "bitspmv_attachment";

// MatHeaderMerge, which ends a MatAXPY of another pattern or a MatTranspose in place, can destroy
// all that is composed with a matrix and keep only its address and its operations. That looks just
// like MatDestroy from here, so the small account stays until the address is attached again.
std::unordered_map<Mat, std::shared_ptr<Account>> accounts;
std::mutex accounts_mutex;

#if PETSC_VERSION_GE(3, 23, 0)
// The parameter is the pointer's address, whose declared type varies between releases.
template <class Address>
PetscErrorCode destroy(Address address) {
  delete *static_cast<Attachment**>(static_cast<void*>(address));
  return PetscErrorCode{};
}
void set_destructor(PetscContainer container) {
  check(PetscContainerSetCtxDestroy(container, destroy));
}
#else
PetscErrorCode destroy(void* attachment) {
  delete static_cast<Attachment*>(attachment);
  return PetscErrorCode{};
}
void set_destructor(PetscContainer container) {
  check(PetscContainerSetUserDestroy(container, destroy));
}
#endif

struct DestroyContainer {
  void operator()(PetscContainer container) const {
    static_cast<void>(PetscContainerDestroy(&container));
  }
};

/// A matrix that got its operations from another one has the default options.
std::shared_ptr<Account> account_at(Mat matrix) {
  const std::lock_guard lock(accounts_mutex);
  if (const auto found = accounts.find(matrix); found != accounts.end()) return found->second;
  return std::make_shared<Account>();
}

void keep_account(Mat matrix, const std::shared_ptr<Account>& account) {
  const std::lock_guard lock(accounts_mutex);
  accounts[matrix] = account;
}

}  // namespace

void store_attachment(Mat matrix, std::unique_ptr<Attachment> attachment) {
  const std::shared_ptr<Account> account = attachment->account();
  PetscContainer container = nullptr;
  check(PetscContainerCreate(PETSC_COMM_SELF, &container));
  const std::unique_ptr<std::remove_pointer_t<PetscContainer>, DestroyContainer> owner(container);
  set_destructor(container);
  check(PetscContainerSetPointer(container, attachment.release()));
  check(PetscObjectCompose(as_object(matrix), key, as_object(container)));
  keep_account(matrix, account);
}

void remove_attachment(Mat matrix) {
  check(PetscObjectCompose(as_object(matrix), key, nullptr));
  const std::lock_guard lock(accounts_mutex);
  accounts.erase(matrix);
}

Attachment& attachment_of(Mat matrix) {
  PetscObject container = nullptr;
  check(PetscObjectQuery(as_object(matrix), key, &container));
  if (container == nullptr) {
    store_attachment(matrix, std::make_unique<Attachment>(account_at(matrix)));
    return attachment_of(matrix);
  }
  void* attachment = nullptr;
  check(PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container), &attachment));
  Attachment& found = *static_cast<Attachment*>(attachment);
  // MatHeaderReplace moves an attachment to another address.
  keep_account(matrix, found.account());
  return found;
}

}  // namespace bitspmv::petsc
