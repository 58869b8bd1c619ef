// Scratch on the GPU, and the ordering of the products that share it.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>

#include "backend.hpp"
#include "bitspmv/device_buffer.hpp"
#include "cuda/runtime.hpp"

namespace bitspmv::detail {

/// Ready for use when its constructor returns.
struct CudaScratch final : Scratch {
  CudaScratch(ScratchSize size, std::size_t element_bytes, int ordinal, Stream stream);

  DeviceMemory partials;
  DeviceMemory arrivals;
};

/// A matrix's own scratch. Each product that uses it waits, on the GPU, for the one before.
///
/// A graph is replayed without the library's knowledge, so captured products have scratch of their
/// own and never meet plain ones. Within one capture they are ordered like plain ones.
class SharedScratch {
 public:
  SharedScratch(ScratchSize size, std::size_t element_bytes, int ordinal, Stream stream);

  /// Calls `launch(scratch)`, which queues its kernels in `stream`.
  template <class Launch>
  void take_turn(Stream stream, const Launch& launch) {
    const std::scoped_lock lock(mutex_);
    Queue& queue = join_queue(stream);
    launch(&queue == &plain_queue_ ? plain_ : captured_);
    check(cudaEventRecord(queue.last_use.get(), stream), "record an event");
    queue.is_used = true;
  }

 private:
  struct Queue {
    Event last_use = make_event();
    bool is_used = false;
    unsigned long long capture = 0;
  };

  /// Captures that may be open at once on one matrix, each with products in several streams.
  static constexpr std::size_t max_open_captures = 16;

  Queue& join_queue(Stream stream);
  Queue& queue_of_capture(unsigned long long capture);

  std::mutex mutex_;
  CudaScratch plain_;
  CudaScratch captured_;
  Queue plain_queue_;
  std::array<Queue, max_open_captures> capture_queues_;  ///< the most recently used first
};

}  // namespace bitspmv::detail
