#include "bench/baselines/cusparse.hpp"

#include <cusparse.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "bench/baselines/formats.hpp"
#include "bench/testbeds/cuda_calls.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"

namespace bitspmv::bench {
namespace {

void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw Error(std::string(call) + ": " + cusparseGetErrorString(status));
  }
}

template <class T>
constexpr cudaDataType value_type = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;
constexpr cusparseIndexType_t index_type = CUSPARSE_INDEX_32I;
constexpr cusparseIndexBase_t index_base = CUSPARSE_INDEX_BASE_ZERO;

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
struct Setting {
  std::shared_ptr<cusparseContext> handle;
  NarrowCsr<T> a;
  std::span<const T> x;
  std::span<T> y;
};

using MatrixDescriptor = Owner<cusparseConstSpMatDescr_t, cusparseDestroySpMat>;

/// One algorithm, ready to run. Preprocessing ties the buffer to the descriptor, so each
/// algorithm needs both for itself.
template <class T>
class Algorithm {
 public:
  Algorithm(const Setting<T>& setting, SharedArrays<T> arrays, MatrixDescriptor matrix,
            cusparseSpMVAlg_t id)
      : handle_(setting.handle), arrays_(std::move(arrays)), matrix_(std::move(matrix)), id_(id) {
    cusparseConstDnVecDescr_t x = nullptr;
    check(cusparseCreateConstDnVec(&x, setting.a.cols, setting.x.data(), value_type<T>), "x");
    x_.reset(x);
    cusparseDnVecDescr_t y = nullptr;
    check(cusparseCreateDnVec(&y, setting.a.rows, setting.y.data(), value_type<T>), "y");
    y_.reset(y);

    // The buffer must serve every α and β, so ask with ones that allow no shortcut too.
    std::size_t plain_bytes = 0;
    std::size_t scaled_bytes = 0;
    check(call(cusparseSpMV_bufferSize, 1, 0, &plain_bytes), "cusparseSpMV_bufferSize");
    check(call(cusparseSpMV_bufferSize, 2, 2, &scaled_bytes), "cusparseSpMV_bufferSize");
    buffer_ = DeviceBuffer<std::byte>(std::max({plain_bytes, scaled_bytes, std::size_t{1}}));
#if CUSPARSE_VERSION >= 12300
    if (id == CUSPARSE_SPMV_CSR_ALG1 || id == CUSPARSE_SPMV_CSR_ALG2) {
      check(call(cusparseSpMV_preprocess, 1, 0, buffer_.data()), "cusparseSpMV_preprocess");
    }
#endif
  }

  void multiply(T alpha, T beta) {
    check(call(cusparseSpMV, alpha, beta, buffer_.data()), "cusparseSpMV");
  }

 private:
  /// The three SpMV functions differ only in their last parameter.
  template <class Function, class Last>
  cusparseStatus_t call(Function function, T alpha, T beta, Last last) {
    return function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix_.get(),
                    x_.get(), &beta, y_.get(), value_type<T>, id_, last);
  }

  std::shared_ptr<cusparseContext> handle_;
  SharedArrays<T> arrays_;
  DeviceBuffer<std::byte> buffer_;
  MatrixDescriptor matrix_;
  Owner<cusparseConstDnVecDescr_t, cusparseDestroyDnVec> x_;
  Owner<cusparseDnVecDescr_t, cusparseDestroyDnVec> y_;
  cusparseSpMVAlg_t id_;
};

template <class T>
Multiply<T> make_multiply(const Setting<T>& setting, const SharedArrays<T>& arrays,
                          cusparseConstSpMatDescr_t matrix, cusparseSpMVAlg_t id) {
  const auto algorithm =
      std::make_shared<Algorithm<T>>(setting, arrays, MatrixDescriptor(matrix), id);
  return [algorithm](T alpha, T beta) { algorithm->multiply(alpha, beta); };
}

template <class T>
Multiply<T> csr(const Setting<T>& setting, const SharedArrays<T>& arrays, cusparseSpMVAlg_t id) {
  cusparseConstSpMatDescr_t matrix = nullptr;
  check(
      cusparseCreateConstCsr(&matrix, setting.a.rows, setting.a.cols, std::ssize(setting.a.values),
                             arrays->offsets.data(), arrays->columns.data(), arrays->values.data(),
                             index_type, index_type, index_base, value_type<T>),
      "cusparseCreateConstCsr");
  return make_multiply(setting, arrays, matrix, id);
}

template <class T>
Multiply<T> sliced_ell([[maybe_unused]] const Setting<T>& setting,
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
Multiply<T> bsr([[maybe_unused]] const Setting<T>& setting, [[maybe_unused]] int side,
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

}  // namespace

Cusparse::Cusparse(Stream stream) : stream_(stream) {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle), "cusparseCreate");
  handle_.reset(handle, cusparseDestroy);
  check(cusparseSetStream(handle, stream), "cusparseSetStream");
}

template <class T>
Baselines<T> Cusparse::baselines(const NarrowCsr<T>& a, std::span<const T> x,
                                 std::span<T> y) const {
  Baselines<T> found;
  if (a.values.empty()) {
    found.left_out.emplace_back("cuSPARSE was left out: the matrix has no entries");
    return found;
  }
  const auto add = [&](const std::string& name, const auto& make) {
    try {
      Multiply<T> multiply = make();
      multiply(1, 0);
      check_cuda(cudaStreamSynchronize(stream_), "its first product");
      found.ready.push_back({name, std::move(multiply)});
    } catch (const Error& error) {
      static_cast<void>(cudaGetLastError());  // or the next launch would be blamed
      found.left_out.push_back(name + " was left out: " + error.what());
    }
  };

  const Setting<T> setting{handle_, a, x, y};
  const SharedArrays<T> csr_arrays = upload<T>(a);
  add("CSR-1", [&] { return csr(setting, csr_arrays, CUSPARSE_SPMV_CSR_ALG1); });
  add("CSR-2", [&] { return csr(setting, csr_arrays, CUSPARSE_SPMV_CSR_ALG2); });
  if (const auto ell = to_sliced_ell(a)) add("SELL", [&] { return sliced_ell(setting, *ell); });
  if (const auto side = exact_block_side(a)) {
    add("BSR-row", [&] { return bsr(setting, *side, BlockOrder::row_major); });
    add("BSR-col", [&] { return bsr(setting, *side, BlockOrder::column_major); });
  }
  return found;
}

template Baselines<float> Cusparse::baselines(const NarrowCsr<float>&, std::span<const float>,
                                              std::span<float>) const;
template Baselines<double> Cusparse::baselines(const NarrowCsr<double>&, std::span<const double>,
                                               std::span<double>) const;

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
