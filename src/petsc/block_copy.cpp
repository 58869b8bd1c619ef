#include "petsc/block_copy.hpp"

#include <algorithm>

#include "petsc/events.hpp"

namespace bitspmv::petsc {
namespace {

std::size_t count_filled_rows(std::span<const PetscInt> offsets) {
  std::size_t count = 0;
  for (std::size_t i = 1; i < offsets.size(); ++i) count += offsets[i] > offsets[i - 1] ? 1 : 0;
  return count;
}

}  // namespace

BlockCopy::BlockCopy(const CsrArrays& csr, const bitspmv_build_options& options)
    : rows_(csr.offsets.size() - 1),
      cols_(static_cast<std::size_t>(csr.cols)),
      entries_(csr.values.size()),
      filled_rows_(count_filled_rows(csr.offsets)),
      has_transpose_(options.transpose != 0),
      matrix_(build(csr, options)) {
  if (options.updatable != 0) {
    offsets_.assign(csr.offsets.begin(), csr.offsets.end());
    columns_.assign(csr.columns.begin(), csr.columns.end());
  }
}

HostMatrix BlockCopy::build(const CsrArrays& csr, const bitspmv_build_options& options) {
  if (!is_packed()) return HostMatrix(csr, options);
  std::vector<PetscInt> offsets{0};
  for (std::size_t row = 0; row < rows_; ++row) {
    if (csr.offsets[row + 1] == csr.offsets[row]) continue;
    packed_rows_.push_back(static_cast<PetscInt>(row));
    offsets.push_back(csr.offsets[row + 1]);
  }
  packed_vector_.resize(filled_rows_);
  return HostMatrix({csr.cols, offsets, csr.columns, csr.values}, options);
}

double BlockCopy::flops(Product product) const {
  const std::size_t saved_additions = product.adds || product.transposes ? 0 : filled_rows_;
  return static_cast<double>(2 * entries_ - saved_additions);
}

bool BlockCopy::can_take_values_of(const CsrArrays& csr) const {
  return cols_ == static_cast<std::size_t>(csr.cols) &&
         std::equal(offsets_.begin(), offsets_.end(), csr.offsets.begin(), csr.offsets.end()) &&
         std::equal(columns_.begin(), columns_.end(), csr.columns.begin(), csr.columns.end());
}

void BlockCopy::prepare(Product product) {
  if (!product.transposes || has_transpose_) return;
  const Logged logged(Event::build);
  matrix_.prepare_transpose();
  has_transpose_ = true;
}

void BlockCopy::multiply(Product product, std::span<const PetscScalar> x,
                         std::span<PetscScalar> y) {
  if (!is_packed()) {
    matrix_.multiply(product, x, y);
  } else if (product.transposes) {
    for (std::size_t i = 0; i < filled_rows_; ++i) packed_vector_[i] = x[packed_rows_[i]];
    matrix_.multiply(product, packed_vector_, y);
  } else {
    matrix_.multiply({}, x, packed_vector_);
    if (!product.adds) std::fill(y.begin(), y.end(), PetscScalar{0});
    for (std::size_t i = 0; i < filled_rows_; ++i) y[packed_rows_[i]] += packed_vector_[i];
  }
}

}  // namespace bitspmv::petsc
