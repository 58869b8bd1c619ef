#include "petsc/registry.hpp"

#include <mutex>
#include <unordered_map>
#include <utility>

namespace bitspmv::petsc {
namespace {

constexpr const char* key = "bitspmv_attachment";

// MatHeaderMerge, which ends a MatAXPY of another pattern or a MatTranspose in place, can destroy
// all that is composed with a matrix and keep only its address and its operations. That looks just
// like MatDestroy from here, so the small account stays until the address is attached again.
std::unordered_map<Mat, std::shared_ptr<Account>> accounts;
std::mutex accounts_mutex;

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
  set_companion(as_object(matrix), key, std::move(attachment));
  keep_account(matrix, account);
}

void remove_attachment(Mat matrix) {
  set_companion(as_object(matrix), key, nullptr);
  const std::lock_guard lock(accounts_mutex);
  accounts.erase(matrix);
}

Attachment& attachment_of(Mat matrix) {
  auto* const found = static_cast<Attachment*>(find_companion(as_object(matrix), key));
  if (found == nullptr) {
    store_attachment(matrix, std::make_unique<Attachment>(account_at(matrix)));
    return attachment_of(matrix);
  }
  // MatHeaderReplace moves an attachment to another address.
  keep_account(matrix, found->account());
  return *found;
}

}  // namespace bitspmv::petsc
