// Checked calls and owned handles for the benchmark's own use of CUDA.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

#include "bitspmv/error.hpp"

namespace bitspmv::bench {

inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would be blamed
  throw Error(std::string(action) + ": " + cudaGetErrorString(status));
}

template <auto Destroy>
struct DestroyWith {
  void operator()(auto* handle) const { Destroy(handle); }
};

template <class Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, DestroyWith<Destroy>>;

}  // namespace bitspmv::bench
