#include "bench/baselines/cusparse.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "bench/baselines/cusparse_calls.hpp"
#include "bench/baselines/formats.hpp"
#include "bench/baselines/spmv_op.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"

namespace bitspmv::bench {
namespace {

/// cuSPARSE refuses to conjugate a real matrix.
template <class T>
cusparseOperation_t operation_for(Op op) {
  if (op == Op::none) return CUSPARSE_OPERATION_NON_TRANSPOSE;
  return op == Op::adjoint && is_complex<T> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                            : CUSPARSE_OPERATION_TRANSPOSE;
}

template <class T>
struct DeviceArrays {
  DeviceBuffer<std::int32_t> offsets;
  DeviceBuffer<std::int32_t> columns;
  DeviceBuffer<T> values;
};

template <class T>
using SharedArrays = std::shared_ptr<const DeviceArrays<T>>;

template <class T, class HostArrays>
SharedArrays<T> upload(const HostArrays& host) {
  return std::make_shared<const DeviceArrays<T>>(
      DeviceArrays<T>{DeviceBuffer<std::int32_t>(std::span<const std::int32_t>(host.offsets)),
                      DeviceBuffer<std::int32_t>(std::span<const std::int32_t>(host.columns)),
                      DeviceBuffer<T>(std::span<const T>(host.values))});
}

/// What the algorithms for one matrix have in common.
template <class T>
struct Setting : Product<T> {
  std::shared_ptr<cusparseContext> handle;
  bool has_spmv_op = false;
};

struct VectorDescriptors {
  template <class T>
  explicit VectorDescriptors(const Product<T>& product) {
    cusparseConstDnVecDescr_t input = nullptr;
    check(cusparseCreateConstDnVec(&input, std::ssize(product.x), product.x.data(), value_type<T>),
          "x");
    x.reset(input);
    cusparseDnVecDescr_t output = nullptr;
    check(cusparseCreateDnVec(&output, std::ssize(product.y), product.y.data(), value_type<T>),
          "y");
    y.reset(output);
  }

  Owner<cusparseConstDnVecDescr_t, cusparseDestroyDnVec> x;
  Owner<cusparseDnVecDescr_t, cusparseDestroyDnVec> y;
};

/// One algorithm, ready to run. Preprocessing ties the buffer to the descriptor, so each
/// algorithm needs both for itself.
template <class T>
class Algorithm {
 public:
  Algorithm(const Setting<T>& setting, SharedArrays<T> arrays, MatrixDescriptor matrix,
            cusparseSpMVAlg_t id)
      : handle_(setting.handle),
        arrays_(std::move(arrays)),
        matrix_(std::move(matrix)),
        vectors_(setting),
        id_(id),
        operation_(operation_for<T>(setting.op)) {
    // The buffer must serve every α and β, so ask with ones that allow no shortcut too.
    std::size_t plain_bytes = 0;
    std::size_t scaled_bytes = 0;
    check(call(cusparseSpMV_bufferSize, 1, 0, &plain_bytes), "cusparseSpMV_bufferSize");
    check(call(cusparseSpMV_bufferSize, 2, 2, &scaled_bytes), "cusparseSpMV_bufferSize");
    buffer_ = DeviceBuffer<std::byte>(std::max({plain_bytes, scaled_bytes, std::size_t{1}}));
#if CUSPARSE_VERSION >= 12300
    if (id == CUSPARSE_SPMV_CSR_ALG1 || id == CUSPARSE_SPMV_CSR_ALG2) {
      const cusparseStatus_t status = call(cusparseSpMV_preprocess, 1, 0, buffer_.data());
      // The step is optional, so the algorithm runs without it where cuSPARSE has none.
      if (status != CUSPARSE_STATUS_NOT_SUPPORTED) check(status, "cusparseSpMV_preprocess");
    }
#endif
  }

  void multiply(Number alpha, Number beta) {
    check(call(cusparseSpMV, alpha, beta, buffer_.data()), "cusparseSpMV");
  }

 private:
  /// The three SpMV functions differ only in their last parameter.
  template <class Function, class Last>
  cusparseStatus_t call(Function function, Number alpha, Number beta, Last last) {
    // CUDA's complex types are aligned to their size, and the standard's are not.
    alignas(sizeof(T)) const T typed_alpha = narrowed<T>(alpha);
    alignas(sizeof(T)) const T typed_beta = narrowed<T>(beta);
    return function(handle_.get(), operation_, &typed_alpha, matrix_.get(), vectors_.x.get(),
                    &typed_beta, vectors_.y.get(), value_type<T>, id_, last);
  }

  std::shared_ptr<cusparseContext> handle_;
  SharedArrays<T> arrays_;
  DeviceBuffer<std::byte> buffer_;
  MatrixDescriptor matrix_;
  VectorDescriptors vectors_;
  cusparseSpMVAlg_t id_;
  cusparseOperation_t operation_;
};

/// The same for SpMVOp, whose plan is compiled when it is made.
template <class T>
class OpAlgorithm {
 public:
  OpAlgorithm(const Setting<T>& setting, SharedArrays<T> arrays, MatrixDescriptor matrix, int id)
      : handle_(setting.handle),
        arrays_(std::move(arrays)),
        matrix_(std::move(matrix)),
        vectors_(setting) {
    const auto& [x, y] = vectors_;
    const cusparseOperation_t operation = operation_for<T>(setting.op);
    std::size_t bytes = 0;
    check(functions_.buffer_size(handle_.get(), operation, matrix_.get(), x.get(), y.get(), y.get(),
                                 value_type<T>, id, &bytes),
          "cusparseSpMVOp_bufferSize");
    buffer_ = DeviceBuffer<std::byte>(std::max(bytes, std::size_t{1}));
    void* made = nullptr;
    check(functions_.describe(handle_.get(), &made, operation, matrix_.get(), x.get(), y.get(),
                              y.get(), value_type<T>, id, buffer_.data()),
          "cusparseSpMVOp_createDescr");
    description_.reset(made, functions_.destroy_description);
    check(functions_.create_plan(handle_.get(), description_.get(), &made, nullptr, 0),
          "cusparseSpMVOp_createPlan");
    plan_.reset(made, functions_.destroy_plan);
  }

  void multiply(Number alpha, Number beta) const {
    const T scalars[] = {narrowed<T>(alpha), narrowed<T>(beta)};
    check(functions_.run(handle_.get(), plan_.get(), &scalars[0], &scalars[1], vectors_.x.get(),
                         vectors_.y.get(), vectors_.y.get()),
          "cusparseSpMVOp");
  }

 private:
  SpmvOpFunctions functions_;
  std::shared_ptr<cusparseContext> handle_;
  SharedArrays<T> arrays_;
  DeviceBuffer<std::byte> buffer_;
  MatrixDescriptor matrix_;
  VectorDescriptors vectors_;
  std::shared_ptr<void> description_;
  std::shared_ptr<void> plan_;
};

template <template <class> class Kind = Algorithm, class T, class Id>
Multiply make_multiply(const Setting<T>& setting, const SharedArrays<T>& arrays,
                       cusparseConstSpMatDescr_t matrix, Id id) {
  const auto algorithm = std::make_shared<Kind<T>>(setting, arrays, MatrixDescriptor(matrix), id);
  return [algorithm](Number alpha, Number beta) { algorithm->multiply(alpha, beta); };
}

template <template <class> class Kind = Algorithm, class T, class Id>
Multiply csr(const Setting<T>& setting, const SharedArrays<T>& arrays, Id id) {
  const NarrowCsr<T> on_gpu{setting.a.rows, setting.a.cols, arrays->offsets, arrays->columns,
                            arrays->values};
  return make_multiply<Kind>(setting, arrays, describe_csr(on_gpu), id);
}

template <class T>
Multiply sliced_ell([[maybe_unused]] const Setting<T>& setting,
                    [[maybe_unused]] const SparseArrays<T>& ell) {
#if CUSPARSE_VERSION >= 12100
  const SharedArrays<T> arrays = upload<T>(ell);
  cusparseConstSpMatDescr_t matrix = nullptr;
  check(cusparseCreateConstSlicedEll(
            &matrix, setting.a.rows, setting.a.cols, std::ssize(setting.a.values),
            std::ssize(ell.values), slice_rows, arrays->offsets.data(), arrays->columns.data(),
            arrays->values.data(), index_type, index_type, index_base, value_type<T>),
        "cusparseCreateConstSlicedEll");
  return make_multiply(setting, arrays, matrix, CUSPARSE_SPMV_SELL_ALG1);
#else
  throw Error("it needs cuSPARSE 12.1");
#endif
}

template <class T>
Multiply bsr([[maybe_unused]] const Setting<T>& setting, [[maybe_unused]] int side,
             [[maybe_unused]] BlockOrder order) {
#if CUSPARSE_VERSION >= 12603
  const SharedArrays<T> arrays = upload<T>(to_bsr(setting.a, side, order));
  cusparseConstSpMatDescr_t matrix = nullptr;
  check(cusparseCreateConstBsr(
            &matrix, setting.a.rows / side, setting.a.cols / side, std::ssize(arrays->columns),
            side, side, arrays->offsets.data(), arrays->columns.data(), arrays->values.data(),
            index_type, index_type, index_base, value_type<T>,
            order == BlockOrder::row_major ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL),
        "cusparseCreateConstBsr");
  return make_multiply(setting, arrays, matrix, CUSPARSE_SPMV_BSR_ALG1);
#else
  throw Error("it needs cuSPARSE 12.6.3");
#endif
}

template <class T>
Baselines all_algorithms(const Setting<T>& setting, Stream stream) {
  const NarrowCsr<T>& a = setting.a;
  if (a.values.empty()) return without_entries();
  Baselines found;
  const auto add = [&](const char* name, const auto& make) {
    add_if_it_runs(name, stream, found, make);
  };

  const SharedArrays<T> csr_arrays = upload<T>(a);
  add("CSR-1", [&] { return csr(setting, csr_arrays, CUSPARSE_SPMV_CSR_ALG1); });
  add("CSR-2", [&] { return csr(setting, csr_arrays, CUSPARSE_SPMV_CSR_ALG2); });
  if (const auto ell = to_sliced_ell(a)) add("SELL", [&] { return sliced_ell(setting, *ell); });
  if (setting.op != Op::none) return found;  // cuSPARSE transposes none of the others
  if (setting.has_spmv_op && !is_complex<T>) {
    add("SpMVOp-1", [&] { return csr<OpAlgorithm>(setting, csr_arrays, 1); });
    add("SpMVOp-2", [&] { return csr<OpAlgorithm>(setting, csr_arrays, 2); });
  }
  if (const auto side = exact_block_side(a)) {
    add("BSR-row", [&] { return bsr(setting, *side, BlockOrder::row_major); });
    add("BSR-col", [&] { return bsr(setting, *side, BlockOrder::column_major); });
  }
  return found;
}

}  // namespace

Cusparse::Cusparse(Stream stream) : stream_(stream) {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle), "cusparseCreate");
  handle_.reset(handle, cusparseDestroy);
  check(cusparseSetStream(handle, stream), "cusparseSetStream");
}

Baselines Cusparse::baselines(const AnyProduct& product) const {
  return std::visit(
      [&]<class T>(const Product<T>& typed) {
        return all_algorithms(Setting<T>{typed, handle_, has_spmv_op()}, stream_);
      },
      product);
}

bool Cusparse::has_spmv_op() const {
  int number = 0;
  check(cusparseGetVersion(handle_.get(), &number), "cusparseGetVersion");
  return number >= SpmvOpFunctions::first_version && number < SpmvOpFunctions::next_major_version &&
         SpmvOpFunctions().run != nullptr;
}

std::string Cusparse::version() {
  std::string text;
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    check(cusparseGetProperty(part, &number), "cusparseGetProperty");
    text.append(text.empty() ? "" : ".").append(std::to_string(number));
  }
  return text;
}

}  // namespace bitspmv::bench
