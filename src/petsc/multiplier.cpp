#include "petsc/multiplier.hpp"

#include <algorithm>
#include <type_traits>

#include "petsc/errors.hpp"
#include "petsc/gpu.hpp"

namespace bitspmv::petsc {
namespace {

constexpr bool is_double = std::is_same_v<PetscReal, double>;
static_assert(is_double || std::is_same_v<PetscReal, float>,
              "bitspmv needs a PETSc of single or double precision");

constexpr int real_type = is_double ? BITSPMV_F64 : BITSPMV_F32;
constexpr int complex_type = is_double ? BITSPMV_COMPLEX_F64 : BITSPMV_COMPLEX_F32;
constexpr int scalar_type = std::is_same_v<PetscScalar, PetscReal> ? real_type : complex_type;
constexpr int index_type = sizeof(PetscInt) == 8 ? BITSPMV_INT64 : BITSPMV_INT32;

/// Scratch grows with the vectors, and wider slices are no faster.
constexpr PetscInt max_prepared_vectors = 32;

template <class T>
bitspmv_dense_layout layout_of(const Columns<T>& columns) {
  return {.size = sizeof(bitspmv_dense_layout),
          .order = BITSPMV_ORDER_COLUMN_MAJOR,
          .rows = columns.rows,
          .cols = columns.count,
          .stride = columns.stride};
}

}  // namespace

Multiplier::Multiplier(const CsrArrays& csr, bitspmv_build_options options) : memory_(csr.memory) {
  bitspmv_view view = BITSPMV_VIEW_INIT;
  view.value_type = scalar_type;
  view.index_type = view.offset_type = index_type;
  view.rows = std::ssize(csr.offsets) - 1;
  view.cols = csr.cols;
  view.entries = std::ssize(csr.values);
  view.offsets = csr.gpu_offsets != nullptr ? csr.gpu_offsets : csr.offsets.data();
  view.columns = csr.columns.data();
  view.values = csr.values.data();

  options.stream = stream();
  if (memory_ == Memory::gpu) {
    options.device = BITSPMV_DEVICE_CUDA;
    options.ordinal = gpu::ordinal();
  }
  bitspmv_matrix* matrix = nullptr;
  check(bitspmv_create(&view, scalar_type, &options, &matrix));
  matrix_.reset(matrix);
  check(bitspmv_get_info(matrix, &info_));
}

Multiplier::~Multiplier() {
  if (memory_ == Memory::gpu) static_cast<void>(guarded("MatDestroy", gpu::wait));
}

bitspmv_stream Multiplier::stream() const {
  return memory_ == Memory::gpu ? gpu::stream() : nullptr;
}

void Multiplier::prepare_transpose() { check(bitspmv_prepare_transpose(matrix_.get(), stream())); }

void Multiplier::update_values(std::span<const PetscScalar> values) {
  check(bitspmv_update_values(matrix_.get(), values.data(), values.size(), stream()));
}

template <class T>
T* Multiplier::stage(Role role, Array<T> array, bool is_read) {
  const std::span<T> elements = array.elements;
  if (elements.empty()) return nullptr;
  if (!needs_staging(array.memory)) return elements.data();
  Buffer& buffer = staged_[role];
  if (buffer.size() < elements.size()) buffer = Buffer(elements.size(), Memory::gpu, ordinal());
  PetscScalar* const staged = buffer.output().elements.data();
  if (is_read) {
    check(bitspmv_gpu_copy(staged, elements.data(), elements.size_bytes(), ordinal(), stream()));
  }
  return staged;
}

void Multiplier::unstage(Output y) {
  if (!needs_staging(y.memory)) return;
  check(bitspmv_gpu_copy(y.elements.data(), staged_[y_role].input().elements.data(),
                         y.elements.size_bytes(), ordinal(), stream()));
}

void Multiplier::multiply(Product product, Input x, Output y) {
  const PetscScalar one = 1;
  bitspmv_multiply_options options = BITSPMV_MULTIPLY_OPTIONS_INIT;
  options.op = product.transposes ? BITSPMV_OP_TRANSPOSE : BITSPMV_OP_NONE;
  options.alpha = &product.factor;
  options.beta = product.adds ? &one : nullptr;
  options.stream = stream();
  check(bitspmv_multiply(matrix_.get(), stage(x_role, x), x.elements.size(),
                         stage(y_role, y, product.adds), y.elements.size(), &options));
  unstage(y);
}

void Multiplier::multiply_many(bool transposes, const Columns<const PetscScalar>& x,
                               const Columns<PetscScalar>& y) {
  bitspmv_multiply_options options = BITSPMV_MULTIPLY_OPTIONS_INIT;
  options.op = transposes ? BITSPMV_OP_TRANSPOSE : BITSPMV_OP_NONE;
  options.stream = stream();
  check(bitspmv_prepare_vectors(
      matrix_.get(), std::clamp<PetscInt>(x.count, 1, max_prepared_vectors), options.stream));
  const bitspmv_dense_layout x_layout = layout_of(x);
  const bitspmv_dense_layout y_layout = layout_of(y);
  const bool has_gaps_to_keep = y.stride > y.rows;
  check(bitspmv_multiply_many(matrix_.get(), stage(x_role, x.array), x.array.elements.size(),
                              &x_layout, stage(y_role, y.array, has_gaps_to_keep),
                              y.array.elements.size(), &y_layout, &options));
  unstage(y.array);
}

void Multiplier::relax(const Step& step, Input b, Input d, Input x, Output y) {
  bitspmv_relax_options options = BITSPMV_RELAX_OPTIONS_INIT;
  options.b = stage(b_role, b);
  options.scale = stage(d_role, d);
  options.alpha = &step.alpha;
  options.beta = &step.beta;
  options.gamma = &step.gamma;
  options.stream = stream();
  check(bitspmv_relax(matrix_.get(), stage(x_role, x), x.elements.size(),
                      stage(y_role, y, step.beta != PetscScalar{0}), y.elements.size(), &options));
  unstage(y);
}

}  // namespace bitspmv::petsc
