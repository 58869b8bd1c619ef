// A bitspmv matrix, on either device, whose vectors are in host memory.
#pragma once

#include <petscsys.h>

#include <cstdint>
#include <memory>
#include <span>

#include "bitspmv/bitspmv.h"

namespace bitspmv::petsc {

/// Compressed rows in arrays that belong to someone else.
struct CsrArrays {
  PetscInt cols = 0;
  std::span<const PetscInt> offsets;
  std::span<const PetscInt> columns;
  std::span<const PetscScalar> values;
};

/// y ← op(A)·x, or y ← y + op(A)·x.
struct Product {
  bool transposes = false;
  bool adds = false;
};

class HostMatrix {
 public:
  HostMatrix(const CsrArrays& csr, const bitspmv_build_options& options);

  [[nodiscard]] int ordinal() const { return info_.ordinal; }
  /// In a way that is quick to build again.
  [[nodiscard]] bool is_compressed() const {
    return info_.storage != BITSPMV_STORAGE_FULL && info_.has_local_tables == 0 &&
           info_.is_reordered == 0 && info_.slabs == 1;
  }

  void prepare_transpose();
  void update_values(std::span<const PetscScalar> values);
  void multiply(Product product, std::span<const PetscScalar> x, std::span<PetscScalar> y);

 private:
  struct Free {
    void operator()(bitspmv_matrix* matrix) const { bitspmv_destroy(matrix); }
    void operator()(void* on_gpu) const { bitspmv_gpu_free(on_gpu); }
  };
  using GpuVector = std::unique_ptr<void, Free>;

  [[nodiscard]] GpuVector allocate_on_gpu(std::int64_t size) const;

  std::unique_ptr<bitspmv_matrix, Free> matrix_;
  bitspmv_info info_ = BITSPMV_INFO_INIT;
  GpuVector for_rows_;
  GpuVector for_cols_;
};

}  // namespace bitspmv::petsc
