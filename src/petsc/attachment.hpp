// What this library keeps with a PETSc matrix: its options, and a current copy of each block.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "bitspmv/interop/petsc.h"
#include "petsc/aij.hpp"
#include "petsc/block_copy.hpp"
#include "petsc/value_sample.hpp"

namespace bitspmv::petsc {

struct Account {
  explicit Account(const bitspmv_build_options& given = BITSPMV_BUILD_OPTIONS_INIT)
      : options(given) {
    // OpenMP would give every rank a thread for each core.
    if (options.threads == 0) options.threads = 1;
    // All data is on the host, so there is nothing to order, and the stream may not last.
    options.stream = nullptr;
  }

  bitspmv_build_options options;
  bool checks_all_values = false;
  bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
};

class Attachment {
 public:
  explicit Attachment(std::shared_ptr<Account> account) : account_(std::move(account)) {}

  [[nodiscard]] const std::shared_ptr<Account>& account() const { return account_; }

  /// Brings the copies up to date with `matrix`, and readies them for the product.
  void prepare(Mat matrix, const AijBlocks& blocks, Product product);

  /// z ← op(B)·x for the block B of that index, plus y unless that is null. y may be z.
  void multiply(std::size_t index, bool transposes, Vec x, Vec y, Vec z);

 private:
  struct Followed {
    std::optional<BlockCopy> copy;
    std::optional<Stamp> stamp;  ///< none after a failure to follow a change
    ValueSample sample;
    bool wants_updates = false;
  };

  void follow(Followed& followed, const CsrArrays& csr);

  std::shared_ptr<Account> account_;
  std::array<Followed, AijBlocks::max_count> blocks_;
};

}  // namespace bitspmv::petsc
