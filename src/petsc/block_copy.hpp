// bitspmv's copy of one of a rank's blocks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "petsc/host_matrix.hpp"

namespace bitspmv::petsc {

class BlockCopy {
 public:
  BlockCopy(const CsrArrays& csr, const bitspmv_build_options& options);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] int ordinal() const { return matrix_.ordinal(); }
  [[nodiscard]] bool is_compressed() const { return matrix_.is_compressed(); }
  /// As PETSc counts them for its own kernels.
  [[nodiscard]] double flops(Product product) const;

  /// Whether the copy is updatable and has exactly this pattern.
  [[nodiscard]] bool can_take_values_of(const CsrArrays& csr) const;
  void update_values(std::span<const PetscScalar> values) { matrix_.update_values(values); }

  void prepare(Product product);
  /// x and y have the block's sizes, and `prepare` has seen the product.
  void multiply(Product product, std::span<const PetscScalar> x, std::span<PetscScalar> y);

 private:
  [[nodiscard]] bool is_packed() const { return filled_rows_ * min_rows_per_filled_row <= rows_; }
  [[nodiscard]] HostMatrix build(const CsrArrays& csr, const bitspmv_build_options& options);

  /// Most of an off-diagonal block's rows are empty. Such a block is packed, which leaves them out
  /// and saves a pass over y, at the price of an indirect pass over the others.
  static constexpr std::size_t min_rows_per_filled_row = 2;

  std::size_t rows_;
  std::size_t cols_;
  std::size_t entries_;
  std::size_t filled_rows_;
  std::vector<PetscInt> packed_rows_;
  std::vector<PetscScalar> packed_vector_;
  /// Kept if the copy is updatable. A comparison is cheap, and relies on no counter of PETSc's.
  std::vector<PetscInt> offsets_;
  std::vector<PetscInt> columns_;
  bool has_transpose_;
  HostMatrix matrix_;
};

}  // namespace bitspmv::petsc
