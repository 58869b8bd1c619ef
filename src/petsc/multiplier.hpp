// A bitspmv matrix on either device. On a GPU, vectors in host memory are copied for each product.
#pragma once

#include <array>
#include <memory>

#include "bitspmv/bitspmv.h"
#include "petsc/arrays.hpp"
#include "petsc/buffer.hpp"

namespace bitspmv::petsc {

/// y ← factor·op(A)·x, to which the old y is added if it `adds`.
struct Product {
  bool transposes = false;
  bool adds = false;
  PetscScalar factor = 1;
};

/// y ← α·d∘(b − A·x) + β·y + γ·x
struct Step {
  PetscScalar alpha = 1;
  PetscScalar beta = 0;
  PetscScalar gamma = 0;
};

class Multiplier {
 public:
  /// Arrays on PETSc's GPU give a matrix there, whose work is queued in PETSc's stream.
  Multiplier(const CsrArrays& csr, bitspmv_build_options options);
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;
  ~Multiplier();

  [[nodiscard]] Memory memory() const { return memory_; }
  [[nodiscard]] int ordinal() const { return info_.ordinal; }
  /// In a way that is quick to build again.
  [[nodiscard]] bool is_compressed() const {
    return info_.storage != BITSPMV_STORAGE_FULL && info_.has_local_tables == 0 &&
           info_.is_reordered == 0 && info_.slabs == 1;
  }

  void prepare_transpose();
  void update_values(std::span<const PetscScalar> values);

  void multiply(Product product, Input x, Output y);
  void multiply_many(bool transposes, const Columns<const PetscScalar>& x,
                     const Columns<PetscScalar>& y);
  /// A d without elements is 1.
  void relax(const Step& step, Input b, Input d, Input x, Output y);

 private:
  enum Role { x_role, y_role, b_role, d_role, role_count };

  [[nodiscard]] bitspmv_stream stream() const;
  [[nodiscard]] bool needs_staging(Memory memory) const {
    return memory == Memory::host && info_.device == BITSPMV_DEVICE_CUDA;
  }
  /// Where the matrix's device finds the array.
  template <class T>
  [[nodiscard]] T* stage(Role role, Array<T> array, bool is_read = true);
  void unstage(Output y);

  std::unique_ptr<bitspmv_matrix, decltype(&bitspmv_destroy)> matrix_{nullptr, bitspmv_destroy};
  Memory memory_;
  bitspmv_info info_ = BITSPMV_INFO_INIT;
  std::array<Buffer, role_count> staged_;
};

}  // namespace bitspmv::petsc
