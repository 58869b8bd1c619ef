// cuSPARSE's products with several vectors.
#include <algorithm>
#include <cstddef>

#include "bench/baselines/cusparse.hpp"
#include "bench/baselines/cusparse_calls.hpp"
#include "bitspmv/device_buffer.hpp"

namespace bitspmv::bench {
namespace {

template <class T>
std::int64_t leading_dimension(const DenseView<T>& view) {
  return view.order == Order::row_major ? view.cols : view.rows;
}

cusparseOrder_t order_for(Order order) {
  return order == Order::row_major ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
}

/// One algorithm, ready to run. Preprocessing ties the buffer to the descriptor, so each
/// algorithm needs both for itself.
template <class T>
class SpmmAlgorithm {
 public:
  SpmmAlgorithm(const std::shared_ptr<cusparseContext>& handle, const ManyProduct<T>& product,
                cusparseSpMMAlg_t id)
      : handle_(handle), matrix_(describe_csr(product.a)), id_(id) {
    const auto& [a, x, y] = product;
    cusparseConstDnMatDescr_t input = nullptr;
    check(cusparseCreateConstDnMat(&input, x.rows, x.cols, leading_dimension(x), x.values.data(),
                                   value_type<T>, order_for(x.order)),
          "X");
    x_.reset(input);
    cusparseDnMatDescr_t output = nullptr;
    check(cusparseCreateDnMat(&output, y.rows, y.cols, leading_dimension(y), y.values.data(),
                              value_type<T>, order_for(y.order)),
          "Y");
    y_.reset(output);

    // The buffer must serve every α and β, so ask with ones that allow no shortcut too.
    std::size_t plain_bytes = 0;
    std::size_t scaled_bytes = 0;
    check(call(cusparseSpMM_bufferSize, 1, 0, &plain_bytes), "cusparseSpMM_bufferSize");
    check(call(cusparseSpMM_bufferSize, 2, 2, &scaled_bytes), "cusparseSpMM_bufferSize");
    buffer_ = DeviceBuffer<std::byte>(std::max({plain_bytes, scaled_bytes, std::size_t{1}}));
    const cusparseStatus_t status = call(cusparseSpMM_preprocess, 1, 0, buffer_.data());
    // The step is optional, so the algorithm runs without it where cuSPARSE has none.
    if (status != CUSPARSE_STATUS_NOT_SUPPORTED) check(status, "cusparseSpMM_preprocess");
  }

  void multiply(Number alpha, Number beta) {
    check(call(cusparseSpMM, alpha, beta, buffer_.data()), "cusparseSpMM");
  }

 private:
  /// The three SpMM functions differ only in their last parameter.
  template <class Function, class Last>
  cusparseStatus_t call(Function function, Number alpha, Number beta, Last last) {
    // CUDA's complex types are aligned to their size, and the standard's are not.
    alignas(sizeof(T)) const T typed_alpha = narrowed<T>(alpha);
    alignas(sizeof(T)) const T typed_beta = narrowed<T>(beta);
    return function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                    CUSPARSE_OPERATION_NON_TRANSPOSE, &typed_alpha, matrix_.get(), x_.get(),
                    &typed_beta, y_.get(), value_type<T>, id_, last);
  }

  std::shared_ptr<cusparseContext> handle_;
  DeviceBuffer<std::byte> buffer_;
  MatrixDescriptor matrix_;
  Owner<cusparseConstDnMatDescr_t, cusparseDestroyDnMat> x_;
  Owner<cusparseDnMatDescr_t, cusparseDestroyDnMat> y_;
  cusparseSpMMAlg_t id_;
};

template <class T>
Baselines all_algorithms(const std::shared_ptr<cusparseContext>& handle,
                         const ManyProduct<T>& product, Stream stream) {
  if (product.a.values.empty()) return without_entries();
  Baselines found;
  const auto add = [&](const char* name, cusparseSpMMAlg_t id) {
    add_if_it_runs(name, stream, found, [&]() -> Multiply {
      const auto algorithm = std::make_shared<SpmmAlgorithm<T>>(handle, product, id);
      return [algorithm](Number alpha, Number beta) { algorithm->multiply(alpha, beta); };
    });
  };
  add("SpMM-1", CUSPARSE_SPMM_CSR_ALG1);
  add("SpMM-2", CUSPARSE_SPMM_CSR_ALG2);
  add("SpMM-3", CUSPARSE_SPMM_CSR_ALG3);
  return found;
}

}  // namespace

Baselines Cusparse::many_baselines(const AnyManyProduct& product) const {
  return std::visit([&](const auto& typed) { return all_algorithms(handle_, typed, stream_); },
                    product);
}

}  // namespace bitspmv::bench
