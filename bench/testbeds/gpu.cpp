#include <algorithm>
#include <limits>

#include "bench/baselines/cusparse.hpp"
#include "bench/testbeds/cuda_calls.hpp"
#include "bench/testbeds/read_kernel.hpp"
#include "bench/testbeds/testbed.hpp"
#include "bitspmv/device_buffer.hpp"

namespace bitspmv::bench {
namespace {

constexpr int calls_per_graph = 10;
constexpr int plain_launches_per_sample = 50;

using OwnedStream = Owner<cudaStream_t, cudaStreamDestroy>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return OwnedStream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

std::shared_ptr<CUgraphExec_st> capture(const Call& call, cudaStream_t stream) {
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
             "starting a capture");
  cudaGraph_t graph = nullptr;
  try {
    for (int i = 0; i < calls_per_graph; ++i) call();
  } catch (...) {
    // The stream is of no use to anyone until the capture ends.
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    static_cast<void>(cudaGetLastError());
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream, &graph), "capturing a graph");
  const Owner<cudaGraph_t, cudaGraphDestroy> owned_graph(graph);
  cudaGraphExec_t executable = nullptr;
  check_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiating a graph");
  return {executable, cudaGraphExecDestroy};
}

std::string dotted(int cuda_version) {
  return std::to_string(cuda_version / 1000) + "." + std::to_string(cuda_version % 1000 / 10);
}

class GpuTestbed final : public Testbed {
 public:
  Device device() const override { return Device::cuda; }
  Stream stream() const override { return stream_.get(); }

  std::string hardware() const override {
    int ordinal = 0;
    cudaDeviceProp properties{};
    check_cuda(cudaGetDevice(&ordinal), "finding the GPU");
    check_cuda(cudaGetDeviceProperties(&properties, ordinal), "naming the GPU");
    return properties.name;
  }

  Software software() const override {
    int runtime = 0;
    check_cuda(cudaRuntimeGetVersion(&runtime), "reading CUDA's version");
    return {{"CUDA", dotted(runtime)}, {"cuSPARSE", Cusparse::version()}};
  }

  Baselines<float> baselines(const NarrowCsr<float>& a, std::span<const float> x,
                             std::span<float> y) const override {
    return cusparse_.baselines(a, x, y);
  }
  Baselines<double> baselines(const NarrowCsr<double>& a, std::span<const double> x,
                              std::span<double> y) const override {
    return cusparse_.baselines(a, x, y);
  }

  Sampler sampler(Call call) const override {
    const Call replay = [this, graph = capture(call, stream())] {
      check_cuda(cudaGraphLaunch(graph.get(), stream()), "replaying a graph");
    };
    return [this, replay] { return warm_seconds(replay) / calls_per_graph; };
  }

  Sampler launch_sampler(Call call) const override {
    const Call launches = [call = std::move(call)] {
      for (int i = 0; i < plain_launches_per_sample; ++i) call();
    };
    return [this, launches] { return warm_seconds(launches) / plain_launches_per_sample; };
  }

  double read_ceiling() const override {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for free GPU memory");
    const std::size_t granules = std::min<std::size_t>(free_bytes / 2 / read_granule_bytes, 2048);
    DeviceBuffer<std::byte> memory(granules * read_granule_bytes);
    check_cuda(cudaMemsetAsync(memory.data(), 0x5a, memory.size(), stream()), "filling memory");
    const Sampler sample = sampler([&] { queue_read(memory, stream()); });
    double fastest = std::numeric_limits<double>::infinity();
    for (int pass = 0; pass < 5; ++pass) fastest = std::min(fastest, sample());
    return static_cast<double>(memory.size()) / fastest;
  }

 private:
  /// Queues `work` twice and times the second. The first warms the caches, and keeps the GPU busy
  /// while the host queues the rest.
  double warm_seconds(const Call& work) const {
    work();
    check_cuda(cudaEventRecord(start_.get(), stream()), "recording an event");
    work();
    check_cuda(cudaEventRecord(stop_.get(), stream()), "recording an event");
    check_cuda(cudaEventSynchronize(stop_.get()), "waiting for a sample");
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading a sample");
    return milliseconds * 1e-3;
  }

  OwnedStream stream_ = make_stream();
  Event start_ = make_event();
  Event stop_ = make_event();
  Cusparse cusparse_{stream_.get()};
};

}  // namespace

std::unique_ptr<Testbed> make_gpu_testbed() { return std::make_unique<GpuTestbed>(); }

}  // namespace bitspmv::bench
