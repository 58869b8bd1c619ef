// A stream does its work at once, or keeps it for a graph while it is being captured.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cuda_runtime_api.h"
#include "tests/emulator/device.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
struct CUgraph_st {
  unsigned long long id = 0;
  std::vector<std::function<void()>> steps{};
};

struct CUstream_st {
  int device = 0;
  std::unique_ptr<CUgraph_st> capture{};
};
// NOLINTEND(readability-identifier-naming)

namespace bitspmv::emulator {

/// The stream that a handle names, the default streams included.
[[nodiscard]] CUstream_st& resolve(cudaStream_t stream);

template <class Work>
cudaError_t enqueue(cudaStream_t handle, const Work& work) {
  CUstream_st& stream = resolve(handle);
  if (stream.device != thread_state.device) return report(cudaErrorInvalidResourceHandle);
  if (stream.capture) {
    stream.capture->steps.emplace_back(work);
  } else {
    work();
  }
  return report();
}

}  // namespace bitspmv::emulator
