// Vectors from CUDA's stream-ordered allocator, which the emulator does not have.
#include <cuda_runtime_api.h>

#include <span>

#include "bitspmv/bitspmv.hpp"
#include "tests/conformance/cuda/handles.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

TEST(PoolMemory, HoldsAVectorBetweenTwoProductsInAStreamOrAGraph) {
  const Csr<double> ones = with_values(dense(3, 3), Vector(9, 1.0));
  const Matrix<double> a(ones.view(), {.device = Device::cuda});
  const DeviceBuffer<double> x(Vector{1, 2, 3});
  const auto stream = make_stream();
  for (const bool in_a_graph : {false, true}) {
    DeviceBuffer<double> y(3);
    const auto multiply_twice = [&] {
      void* memory = nullptr;
      ASSERT_EQ(cudaMallocAsync(&memory, 3 * sizeof(double), stream.get()), cudaSuccess);
      const std::span between(static_cast<double*>(memory), 3);
      a.multiply(x, between, {.stream = stream.get()});
      a.multiply(between, y, {.stream = stream.get()});
      EXPECT_EQ(cudaFreeAsync(memory, stream.get()), cudaSuccess);
    };
    if (in_a_graph) {
      const auto graph = capture(stream.get(), multiply_twice);
      ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
    } else {
      multiply_twice();
    }
    EXPECT_EQ(y.to_host(stream.get()), Vector(3, 18.0)) << "in a graph: " << in_a_graph;
  }
}

}  // namespace
}  // namespace bitspmv::test
