// A few of a block's values, to catch most changes that were made behind PETSc's back. Comparing
// them all would cost as much as the product.
#pragma once

#include <petscsys.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace bitspmv::petsc {

class ValueSample {
 public:
  ValueSample() = default;
  ValueSample(std::span<const PetscScalar> values, bool takes_all)
      : size_(values.size()),
        run_length_(std::min(size_, takes_all ? size_ / runs + 1 : short_run)) {
    for (std::size_t i = 0; i < runs; ++i) {
      const std::span<const PetscScalar> taken = run(values, i);
      kept_.insert(kept_.end(), taken.begin(), taken.end());
    }
  }

  /// By their bits, so that a NaN equals itself.
  [[nodiscard]] bool matches(std::span<const PetscScalar> values) const {
    if (values.size() != size_) return false;
    for (std::size_t i = 0; i < runs && size_ > 0; ++i) {
      const auto bytes = std::as_bytes(run(values, i));
      const PetscScalar* const kept = &kept_[i * run_length_];
      if (std::memcmp(bytes.data(), static_cast<const void*>(kept), bytes.size()) != 0)
        return false;
    }
    return true;
  }

 private:
  /// Runs span whole rows, so they see a change to the diagonal alone, and cost few cache misses.
  static constexpr std::size_t runs = 8;
  static constexpr std::size_t short_run = 32;

  [[nodiscard]] std::span<const PetscScalar> run(std::span<const PetscScalar> values,
                                                 std::size_t index) const {
    return values.subspan((size_ - run_length_) * index / (runs - 1), run_length_);
  }

  std::size_t size_ = 0;
  std::size_t run_length_ = 0;
  std::vector<PetscScalar> kept_;
};

}  // namespace bitspmv::petsc
