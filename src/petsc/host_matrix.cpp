#include "petsc/host_matrix.hpp"

#include <cstddef>
#include <type_traits>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {
namespace {

constexpr bool is_double = std::is_same_v<PetscReal, double>;
static_assert(is_double || std::is_same_v<PetscReal, float>,
              "bitspmv needs a PETSc of single or double precision");

constexpr int real_type = is_double ? BITSPMV_F64 : BITSPMV_F32;
constexpr int complex_type = is_double ? BITSPMV_COMPLEX_F64 : BITSPMV_COMPLEX_F32;
constexpr int scalar_type = std::is_same_v<PetscScalar, PetscReal> ? real_type : complex_type;
constexpr int index_type = sizeof(PetscInt) == 8 ? BITSPMV_INT64 : BITSPMV_INT32;

}  // namespace

HostMatrix::HostMatrix(const CsrArrays& csr, const bitspmv_build_options& options) {
  bitspmv_view view = BITSPMV_VIEW_INIT;
  view.value_type = scalar_type;
  view.index_type = view.offset_type = index_type;
  view.rows = std::ssize(csr.offsets) - 1;
  view.cols = csr.cols;
  view.entries = std::ssize(csr.values);
  view.offsets = csr.offsets.data();
  view.columns = csr.columns.data();
  view.values = csr.values.data();

  bitspmv_matrix* matrix = nullptr;
  check(bitspmv_create(&view, scalar_type, &options, &matrix));
  matrix_.reset(matrix);
  check(bitspmv_get_info(matrix, &info_));
  if (info_.device == BITSPMV_DEVICE_CUDA) {
    for_rows_ = allocate_on_gpu(info_.rows);
    for_cols_ = allocate_on_gpu(info_.cols);
  }
}

HostMatrix::GpuVector HostMatrix::allocate_on_gpu(std::int64_t size) const {
  void* memory = nullptr;
  check(bitspmv_gpu_allocate(static_cast<std::size_t>(size) * sizeof(PetscScalar), info_.ordinal,
                             &memory));
  return GpuVector(memory);
}

void HostMatrix::prepare_transpose() { check(bitspmv_prepare_transpose(matrix_.get(), nullptr)); }

void HostMatrix::update_values(std::span<const PetscScalar> values) {
  check(bitspmv_update_values(matrix_.get(), values.data(), values.size(), nullptr));
}

void HostMatrix::multiply(Product product, std::span<const PetscScalar> x,
                          std::span<PetscScalar> y) {
  const PetscScalar one = 1;
  bitspmv_multiply_options options = BITSPMV_MULTIPLY_OPTIONS_INIT;
  options.op = product.transposes ? BITSPMV_OP_TRANSPOSE : BITSPMV_OP_NONE;
  options.beta = product.adds ? &one : nullptr;
  if (info_.device == BITSPMV_DEVICE_CPU) {
    check(bitspmv_multiply(matrix_.get(), x.data(), x.size(), y.data(), y.size(), &options));
    return;
  }

  void* const gpu_x = (product.transposes ? for_rows_ : for_cols_).get();
  void* const gpu_y = (product.transposes ? for_cols_ : for_rows_).get();
  check(bitspmv_gpu_copy(gpu_x, x.data(), x.size_bytes(), info_.ordinal, nullptr));
  if (product.adds) {
    check(bitspmv_gpu_copy(gpu_y, y.data(), y.size_bytes(), info_.ordinal, nullptr));
  }
  check(bitspmv_multiply(matrix_.get(), gpu_x, x.size(), gpu_y, y.size(), &options));
  check(bitspmv_gpu_copy(y.data(), gpu_y, y.size_bytes(), info_.ordinal, nullptr));
}

}  // namespace bitspmv::petsc
