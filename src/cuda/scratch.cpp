#include "cuda/scratch.hpp"

#include <algorithm>
#include <cstdint>

#include "kernels/joins.hpp"

namespace bitspmv::detail {

CudaScratch::CudaScratch(ScratchSize size, std::size_t element_bytes, int ordinal, Stream stream)
    : partials(allocate_on_device(size.partials, element_bytes, ordinal)),
      arrivals(allocate_on_device(size.slots, sizeof(std::uint32_t), ordinal)) {
  fill_and_wait(partials, size.partials * element_bytes, vacant_slot_byte, stream);
  fill_and_wait(arrivals, size.slots * sizeof(std::uint32_t), 0, stream);
}

SharedScratch::SharedScratch(ScratchSize size, std::size_t element_bytes, int ordinal,
                             Stream stream)
    : plain_(size, element_bytes, ordinal, stream),
      captured_(size, element_bytes, ordinal, stream) {}

SharedScratch::Queue& SharedScratch::join_queue(Stream stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long capture = 0;
  check(cudaStreamGetCaptureInfo(stream, &status, &capture), "inspect the stream");
  Queue& queue = status == cudaStreamCaptureStatusNone ? plain_queue_ : queue_of_capture(capture);
  // Also in the same stream as before: a handle may name another stream by now, or on this thread.
  if (queue.is_used) check(cudaStreamWaitEvent(stream, queue.last_use.get(), 0), "order streams");
  return queue;
}

SharedScratch::Queue& SharedScratch::queue_of_capture(unsigned long long capture) {
  const auto is_ours = [&](const Queue& queue) { return queue.capture == capture; };
  auto* const found = std::find_if(capture_queues_.begin(), capture_queues_.end() - 1, is_ours);
  std::rotate(capture_queues_.begin(), found, found + 1);
  Queue& queue = capture_queues_.front();
  queue.is_used = queue.is_used && is_ours(queue);
  queue.capture = capture;
  return queue;
}

}  // namespace bitspmv::detail
