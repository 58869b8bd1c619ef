// What cuSPARSE's products with one vector and with several have in common.
#pragma once

#include <cusparse.h>

#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "bench/baselines/baseline.hpp"
#include "bitspmv/error.hpp"
#include "cuda/runtime.hpp"

namespace bitspmv::bench {

using detail::Owner;

inline void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw Error(std::string(call) + ": " + cusparseGetErrorString(status));
  }
}

template <class T>
constexpr cudaDataType value_type = std::is_same_v<Real<T>, float>
                                        ? (is_complex<T> ? CUDA_C_32F : CUDA_R_32F)
                                        : (is_complex<T> ? CUDA_C_64F : CUDA_R_64F);
inline constexpr cusparseIndexType_t index_type = CUSPARSE_INDEX_32I;
inline constexpr cusparseIndexBase_t index_base = CUSPARSE_INDEX_BASE_ZERO;

using MatrixDescriptor = Owner<cusparseConstSpMatDescr_t, cusparseDestroySpMat>;

/// `a` is in the GPU's memory.
template <class T>
cusparseConstSpMatDescr_t describe_csr(const NarrowCsr<T>& a) {
  cusparseConstSpMatDescr_t matrix = nullptr;
  check(cusparseCreateConstCsr(&matrix, a.rows, a.cols, std::ssize(a.values), a.offsets.data(),
                               a.columns.data(), a.values.data(), index_type, index_type,
                               index_base, value_type<T>),
        "cusparseCreateConstCsr");
  return matrix;
}

inline Baselines without_entries() {
  return {{}, {"cuSPARSE was left out: the matrix has no entries"}};
}

/// Makes an algorithm and runs it once. If cuSPARSE refuses, `found` gets the reason instead.
inline void add_if_it_runs(const std::string& name, Stream stream, Baselines& found,
                           const std::function<Multiply()>& make) {
  try {
    Multiply multiply = make();
    multiply(1, 0);
    detail::check(cudaGetLastError(), "launch its first product");
    detail::check(cudaStreamSynchronize(stream), "finish its first product");
    found.ready.push_back({name, std::move(multiply)});
  } catch (const Error& error) {
    static_cast<void>(cudaGetLastError());  // or the next launch would be blamed
    found.left_out.push_back(name + " was left out: " + error.what());
  }
}

}  // namespace bitspmv::bench
