#include <algorithm>
#include <limits>

#include "bench/baselines/cusparse.hpp"
#include "bench/testbeds/kernels.hpp"
#include "bench/testbeds/testbed.hpp"
#include "bitspmv/device_buffer.hpp"
#include "cuda/building/memory_meter.hpp"
#include "cuda/runtime.hpp"

namespace bitspmv::bench {
namespace {

using detail::check;
using detail::Event;
using detail::Owner;

constexpr int plain_launches_per_sample = 50;

using OwnedStream = Owner<cudaStream_t, cudaStreamDestroy>;

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

Event make_timing_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "create an event");
  return Event(event);
}

std::shared_ptr<CUgraphExec_st> capture(const Call& call, int calls, cudaStream_t stream) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "start a capture");
  cudaGraph_t graph = nullptr;
  try {
    for (int i = 0; i < calls; ++i) call();
  } catch (...) {
    // The stream is of no use to anyone until the capture ends.
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    static_cast<void>(cudaGetLastError());
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph), "capture a graph");
  const Owner<cudaGraph_t, cudaGraphDestroy> owned_graph(graph);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph, 0), "instantiate a graph");
  return {executable, cudaGraphExecDestroy};
}

std::int64_t free_gpu_bytes() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "report free GPU memory");
  return static_cast<std::int64_t>(free_bytes);
}

std::string dotted(int cuda_version) {
  return std::to_string(cuda_version / 1000) + "." + std::to_string(cuda_version % 1000 / 10);
}

class GpuTestbed final : public Testbed {
 public:
  /// Loads the empty kernel, which a capture may forbid.
  GpuTestbed() { queue_empty_kernel(stream_.get()); }

  Device device() const override { return Device::cuda; }
  Stream stream() const override { return stream_.get(); }

  std::string hardware() const override {
    int ordinal = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&ordinal), "find the GPU");
    check(cudaGetDeviceProperties(&properties, ordinal), "name the GPU");
    return properties.name;
  }

  Software software() const override {
    int runtime = 0;
    check(cudaRuntimeGetVersion(&runtime), "read CUDA's version");
    return {{"CUDA", dotted(runtime)}, {"cuSPARSE", Cusparse::version()}};
  }

  Baselines baselines(const AnyProduct& product) const override {
    return cusparse_.baselines(product);
  }
  Baselines many_baselines(const AnyManyProduct& product) const override {
    return cusparse_.many_baselines(product);
  }

  std::vector<std::string> notes() const override {
    if (cusparse_.has_spmv_op()) return {};
    return {"SpMVOp was left out: it needs cuSPARSE 12.9.8 or a later 12."};
  }

  Call with_kernel_after(Call call) const override {
    return [this, call = std::move(call)] {
      call();
      queue_empty_kernel(stream());
    };
  }

  Sampler sampler_of(int graph_calls, Call call) const override {
    const Call replay = [this, graph = capture(call, graph_calls, stream())] {
      check(cudaGraphLaunch(graph.get(), stream()), "replay a graph");
    };
    return [this, replay, graph_calls] { return warm_seconds(replay) / graph_calls; };
  }

  Sampler launch_sampler(Call call) const override {
    const Call launches = [call = std::move(call)] {
      for (int i = 0; i < plain_launches_per_sample; ++i) call();
    };
    return [this, launches] { return warm_seconds(launches) / plain_launches_per_sample; };
  }

  std::optional<MemoryUse> memory_use(const Call& work) const override {
    // Memory that was freed in a stream goes back to the driver when the host next waits.
    check(cudaDeviceSynchronize(), "finish earlier work");
    const std::int64_t free_before = free_gpu_bytes();
    detail::DeviceMemoryMeter meter;
    work();
    return MemoryUse{meter.held(), meter.peak(), free_before - free_gpu_bytes()};
  }

  double read_ceiling() const override {
    const auto free_bytes = static_cast<std::size_t>(free_gpu_bytes());
    const std::size_t granules = std::min<std::size_t>(free_bytes / 2 / read_granule_bytes, 2048);
    DeviceBuffer<std::byte> memory(granules * read_granule_bytes);
    check(cudaMemsetAsync(memory.data(), 0x5a, memory.size(), stream()), "fill memory");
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
    check(cudaEventRecord(start_.get(), stream()), "record an event");
    work();
    check(cudaEventRecord(stop_.get(), stream()), "record an event");
    check(cudaEventSynchronize(stop_.get()), "wait for a sample");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "read a sample");
    return milliseconds * 1e-3;
  }

  OwnedStream stream_ = make_stream();
  Event start_ = make_timing_event();
  Event stop_ = make_timing_event();
  Cusparse cusparse_{stream_.get()};
};

}  // namespace

std::unique_ptr<Testbed> make_gpu_testbed(int ordinal) {
  check(cudaSetDevice(ordinal), "select the GPU");
  return std::make_unique<GpuTestbed>();
}

}  // namespace bitspmv::bench
