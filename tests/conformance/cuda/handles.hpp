// Owners of the CUDA objects that the tests make.
#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <type_traits>

namespace bitspmv::test {

template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

/// It does not wait for the default stream, so work that strays there is out of order.
[[nodiscard]] inline Owner<cudaStream_t> make_stream() {
  cudaStream_t stream = nullptr;
  EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  return {stream, cudaStreamDestroy};
}

/// A graph of what `record` puts in `stream`. In this mode CUDA also refuses to allocate or wait.
[[nodiscard]] inline Owner<cudaGraphExec_t> capture(cudaStream_t stream,
                                                    const std::function<void()>& record) {
  EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_NO_THROW(record());  // a capture left open would fail every later test
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  if (graph != nullptr) {
    EXPECT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
    EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  }
  return {executable, cudaGraphExecDestroy};
}

}  // namespace bitspmv::test
