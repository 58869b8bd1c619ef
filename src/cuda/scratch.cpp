#include "cuda/scratch.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "cuda/context.hpp"
#include "kernels/joins.hpp"

namespace bitspmv::detail {
namespace {

/// Makes what is next captured in `stream` depend on every node that its graph has so far.
void follow_whole_capture(Stream stream) {
  const char* const action = "order a capture's products";
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), action);
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), action);
  if (count == 0) return;
  std::vector<cudaGraphNode_t> nodes(count);
  check(cudaGraphGetNodes(graph, nodes.data(), &count), action);
#if CUDART_VERSION >= 13000
  check(cudaStreamUpdateCaptureDependencies(stream, nodes.data(), nullptr, count,
                                            cudaStreamSetCaptureDependencies),
        action);
#else
  check(cudaStreamUpdateCaptureDependencies(stream, nodes.data(), count,
                                            cudaStreamSetCaptureDependencies),
        action);
#endif
}

}  // namespace

void clear_after_failure(const ScratchArrays& scratch, Stream stream) noexcept {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  unsigned long long number = 0;
  if (cudaStreamGetCaptureInfo(stream, &capture, &number) == cudaSuccess &&
      capture == cudaStreamCaptureStatusNone) {
    cudaMemsetAsync(scratch.partials, vacant_slot_byte, scratch.partial_bytes, stream);
    cudaStreamSynchronize(stream);
  }
  // The launch's failure is the one to report.
  cudaGetLastError();
}

CudaScratch::Offsets::Offsets(const ScratchShape& shape) {
  const auto after = [](std::size_t offset, std::size_t bytes) {
    constexpr std::size_t cache_line = 128;
    return divide_up(offset + bytes, cache_line) * cache_line;
  };
  vectors = after(0, shape.terms * shape.term_bytes);
  result = after(vectors, shape.size.vector_elements * shape.element_bytes);
  cta_arrivals = result + shape.term_bytes;
  arrivals = after(cta_arrivals, sizeof(std::uint32_t));
  cta_sums = after(arrivals, shape.size.slots * sizeof(std::uint32_t));
  partials = after(cta_sums, max_summing_ctas * shape.term_bytes);
  end = after(partials, shape.size.partials * shape.width * shape.element_bytes);
}

CudaScratch::CudaScratch(const ScratchShape& shape, int copies, int ordinal, Stream stream)
    : offsets_(shape),
      width_(shape.width),
      memory_(allocate_on_device(copies * offsets_.end, 1, ordinal)) {
  const CurrentGpu gpu(ordinal);
  const char* const action = "prepare scratch memory";
  check(cudaMemsetAsync(memory_.get(), 0, copies * offsets_.end, stream), action);
  for (int copy = 0; copy < copies; ++copy) {
    const std::size_t slot_bytes = offsets_.end - offsets_.cta_sums;
    check(cudaMemsetAsync(arrays(copy).cta_sums, vacant_slot_byte, slot_bytes, stream), action);
  }
  check(cudaStreamSynchronize(stream), action);
}

ScratchArrays CudaScratch::arrays(int copy) const {
  std::byte* const start = static_cast<std::byte*>(memory_.get()) + copy * offsets_.end;
  return {.partials = start + offsets_.partials,
          .partial_bytes = offsets_.end - offsets_.partials,
          .arrivals = reinterpret_cast<std::uint32_t*>(start + offsets_.arrivals),
          .terms = start,
          .vectors = start + offsets_.vectors,
          .cta_sums = start + offsets_.cta_sums,
          .cta_arrivals = reinterpret_cast<std::uint32_t*>(start + offsets_.cta_arrivals),
          .result = start + offsets_.result,
          .width = width_};
}

SharedScratch::SharedScratch(const ScratchShape& shape, int ordinal, Stream stream) {
  reshape(shape, ordinal, stream);
}

void SharedScratch::reshape(const ScratchShape& shape, int ordinal, Stream stream) {
  scratch_.emplace_back(shape, 2, ordinal, stream);
}

SharedScratch::Queue& SharedScratch::join_queue(Stream stream) {
  const auto capture = capture_of(stream);
  Queue& queue = capture ? queue_of_capture(*capture) : plain_queue_;
  // Also in the same stream as before: a handle may name another stream by now, or on this thread.
  if (queue.is_used) check(cudaStreamWaitEvent(stream, queue.last_use.get(), 0), "order streams");
  if (capture && !queue.is_used && *capture <= highest_forgotten_) follow_whole_capture(stream);
  return queue;
}

void SharedScratch::leave_queue(Queue& queue, Stream stream) {
  const cudaError_t status = cudaEventRecord(queue.last_use.get(), stream);
  if (status != cudaErrorInvalidResourceHandle) {
    check(status, "record an event");
    queue.is_used = true;
    return;
  }
  // A stream of the caller's own context cannot record the primary context's events.
  if (&queue != &plain_queue_) check(status, "capture in another context without a workspace");
  cudaGetLastError();
  check(cudaStreamSynchronize(stream), "finish a product in another context");
}

SharedScratch::Queue& SharedScratch::queue_of_capture(unsigned long long capture) {
  const auto is_ours = [&](const Queue& queue) { return queue.capture == capture; };
  auto* const found = std::find_if(capture_queues_.begin(), capture_queues_.end() - 1, is_ours);
  std::rotate(capture_queues_.begin(), found, found + 1);
  Queue& queue = capture_queues_.front();
  if (queue.is_used && !is_ours(queue)) {
    highest_forgotten_ = std::max(highest_forgotten_, queue.capture);
    queue.is_used = false;
  }
  queue.capture = capture;
  return queue;
}

}  // namespace bitspmv::detail
