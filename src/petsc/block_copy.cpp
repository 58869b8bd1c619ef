#include "petsc/block_copy.hpp"

#include <numeric>

#include "petsc/events.hpp"

namespace bitspmv::petsc {
namespace {

std::size_t count_filled_rows(std::span<const PetscInt> offsets) {
  std::size_t count = 0;
  for (std::size_t i = 1; i < offsets.size(); ++i) count += offsets[i] > offsets[i - 1] ? 1 : 0;
  return count;
}

}  // namespace

BlockCopy::BlockCopy(const CsrArrays& csr, const bitspmv_build_options& options,
                     std::optional<bool> packs)
    : rows_(csr.offsets.size() - 1),
      cols_(static_cast<std::size_t>(csr.cols)),
      entries_(csr.values.size()),
      filled_rows_(count_filled_rows(csr.offsets)),
      is_packed_(packs.value_or(filled_rows_ * min_rows_per_filled_row <= rows_)),
      has_transpose_(options.transpose != 0),
      matrix_(build(csr, options)) {
  if (!is_packed_) return;
  packed_vector_ = Buffer(filled_rows_, csr.memory, matrix_.ordinal());
  picker_ = make_picker(std::vector<PetscScalar>(filled_rows_, 1), false);
}

Multiplier BlockCopy::build(const CsrArrays& csr, const bitspmv_build_options& options) {
  if (!is_packed_) return {csr, options};
  std::vector<PetscInt> offsets{0};
  for (std::size_t row = 0; row < rows_; ++row) {
    if (csr.offsets[row + 1] == csr.offsets[row]) continue;
    packed_rows_.push_back(static_cast<PetscInt>(row));
    offsets.push_back(csr.offsets[row + 1]);
  }
  return {{csr.cols, offsets, csr.columns, csr.values, csr.memory}, options};
}

std::unique_ptr<Multiplier> BlockCopy::make_picker(std::span<const PetscScalar> values,
                                                   bool is_updatable) const {
  std::vector<PetscInt> offsets(filled_rows_ + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  bitspmv_build_options options = BITSPMV_BUILD_OPTIONS_INIT;
  options.blocks = BITSPMV_BLOCKS_SEGMENT;
  // Sᵀ then writes the filled rows alone. Each gets one term, so the bits still repeat.
  options.accumulate = BITSPMV_ACCUMULATE_ATOMIC;
  options.updatable = is_updatable ? 1 : 0;
  options.threads = 1;
  options.expected_products = 1;
  return std::make_unique<Multiplier>(
      CsrArrays{static_cast<PetscInt>(rows_), offsets, packed_rows_, values, matrix_.memory()},
      options);
}

double BlockCopy::flops(Product product) const {
  const std::size_t saved_additions = product.adds || product.transposes ? 0 : filled_rows_;
  return static_cast<double>(2 * entries_ - saved_additions);
}

void BlockCopy::prepare_transpose() {
  if (has_transpose_) return;
  const Logged logged(Event::build);
  matrix_.prepare_transpose();
  has_transpose_ = true;
}

void BlockCopy::multiply(Product product, Input x, Output y) {
  if (!is_packed_) {
    matrix_.multiply(product, x, y);
  } else if (product.transposes) {
    picker_->multiply({}, x, packed_vector_.output());
    matrix_.multiply(product, packed_vector_.input(), y);
  } else {
    matrix_.multiply({.factor = product.factor}, x, packed_vector_.output());
    picker_->multiply({.transposes = true, .adds = product.adds}, packed_vector_.input(), y);
  }
}

void BlockCopy::set_row_scales(Input d) {
  picker_->multiply({}, d, packed_vector_.output());
  const std::span<const PetscScalar> scales = packed_vector_.input().elements;
  if (scaled_picker_) return scaled_picker_->update_values(scales);
  scaled_picker_ = make_picker(scales, true);
}

void BlockCopy::add_scaled(PetscScalar factor, Input x, Output y) {
  matrix_.multiply({.factor = factor}, x, packed_vector_.output());
  scaled_picker_->multiply({.transposes = true, .adds = true}, packed_vector_.input(), y);
}

}  // namespace bitspmv::petsc
