// What this library keeps with a PETSc matrix: its settings, and a current copy of each block.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "bitspmv/interop/petsc.h"
#include "petsc/aij.hpp"
#include "petsc/block_copy.hpp"
#include "petsc/events.hpp"
#include "petsc/pattern.hpp"
#include "petsc/settings.hpp"
#include "petsc/value_sample.hpp"

namespace bitspmv::petsc {

struct Account {
  explicit Account(const Settings& given = {}) : settings(given) {
    // OpenMP would give every rank a thread for each core.
    if (settings.options.threads == 0) settings.options.threads = 1;
  }

  Settings settings;
  /// The settings of the solver that attached the matrix. Null if the user did.
  std::shared_ptr<const Settings> origin;
  bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
};

/// y ← α·d∘(b − A·x) + β·y + γ·x, where a null d is 1.
struct Sweep {
  Step step;
  Vec b = nullptr;
  Vec d = nullptr;
};

class Attachment : public Companion {
 public:
  explicit Attachment(std::shared_ptr<Account> account) : account_(std::move(account)) {}

  [[nodiscard]] const std::shared_ptr<Account>& account() const { return account_; }

  enum class Use { products, transposed_products, sweeps };
  /// Brings the copies up to date with `matrix`, and readies them for that use.
  void prepare(Mat matrix, const AijBlocks& blocks, Use use);

  /// z ← op(B)·x for the block B of that index, plus y unless that is null. y may be z.
  void multiply(std::size_t index, bool transposes, Vec x, Vec y, Vec z);

  /// For the first block, unless it is packed.
  [[nodiscard]] bool takes_columns() const { return !blocks_[0].copy->is_packed(); }
  void multiply_many(bool transposes, const Columns<const PetscScalar>& x,
                     const Columns<PetscScalar>& y);

  /// The sweep with the first block as A, and then what the second block adds to it.
  void relax(const Sweep& sweep, Vec x, Vec y);
  void relax_halo(const Sweep& sweep, Vec halo, Vec y);

 private:
  struct Followed {
    std::unique_ptr<BlockCopy> copy;
    std::optional<Stamp> stamp;      ///< none after a failure to follow a change
    std::optional<Pattern> pattern;  ///< if the copy is updatable
    ValueSample sample;
    std::optional<bool> packs;
    std::optional<Version> row_scales;
    bool wants_updates = false;
  };

  void keep_current(Followed& followed, Mat matrix, Mat block);
  void follow(Followed& followed, Mat block, const CsrArrays& csr);
  template <class Work>
  void run_logged(Event event, BlockCopy& copy, double flops, const Work& work);

  std::shared_ptr<Account> account_;
  std::array<Followed, AijBlocks::max_count> blocks_;
};

}  // namespace bitspmv::petsc
