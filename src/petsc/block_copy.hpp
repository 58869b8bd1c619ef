// bitspmv's copy of one of a rank's blocks.
//
// Most of an off-diagonal block's rows are empty. Such a block B is packed, as Sᵀ·P: P has the
// filled rows alone, and S picks their elements from a vector. That saves a pass over y, at the
// price of an indirect pass over the filled rows.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "petsc/multiplier.hpp"

namespace bitspmv::petsc {

class BlockCopy {
 public:
  /// If `packs` is not given, a block with many empty rows is packed.
  BlockCopy(const CsrArrays& csr, const bitspmv_build_options& options, std::optional<bool> packs);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] bool is_packed() const { return is_packed_; }
  /// As PETSc counts them for its own kernels on the host.
  [[nodiscard]] double flops(Product product) const;

  /// B, or P if the block is packed.
  [[nodiscard]] Multiplier& matrix() { return matrix_; }

  void prepare_transpose();
  /// x and y have the block's sizes.
  void multiply(Product product, Input x, Output y);

  /// Only if the block is packed: keeps S·diag(d), for y ← y + factor·d∘(B·x).
  void set_row_scales(Input d);
  void add_scaled(PetscScalar factor, Input x, Output y);

 private:
  [[nodiscard]] Multiplier build(const CsrArrays& csr, const bitspmv_build_options& options);
  [[nodiscard]] std::unique_ptr<Multiplier> make_picker(std::span<const PetscScalar> values,
                                                        bool is_updatable) const;

  static constexpr std::size_t min_rows_per_filled_row = 2;

  std::size_t rows_;
  std::size_t cols_;
  std::size_t entries_;
  std::size_t filled_rows_;
  bool is_packed_;
  bool has_transpose_;
  std::vector<PetscInt> packed_rows_;
  Buffer packed_vector_;
  Multiplier matrix_;
  std::unique_ptr<Multiplier> picker_;
  std::unique_ptr<Multiplier> scaled_picker_;
};

}  // namespace bitspmv::petsc
