// Scratch on the GPU, and the ordering of the products that share it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>

#include "backend.hpp"
#include "bitspmv/device_buffer.hpp"
#include "cuda/runtime.hpp"

namespace bitspmv::detail {

struct ScratchShape {
  ScratchSize size;
  std::int64_t terms;
  std::size_t element_bytes;
  std::size_t term_bytes;
  int width = 1;  ///< the vectors that the slots have room for
};

/// The scratch of one product at a time.
struct ScratchArrays {
  void* partials;
  std::size_t partial_bytes;
  std::uint32_t* arrivals;
  void* terms;
  void* vectors;
  void* cta_sums;
  std::uint32_t* cta_arrivals;
  void* result;  ///< on its way to the host
  int width;
};

/// After a launch has failed: the kernels before it may still run, and may leave sums that no join
/// will take. This waits for them and vacates the slots. A capture has run nothing, and needs none.
void clear_after_failure(const ScratchArrays& scratch, Stream stream) noexcept;

/// Ready for use when its constructor returns. Allocations are slow, so all its copies share one.
class CudaScratch final : public Scratch {
 public:
  CudaScratch(const ScratchShape& shape, int copies, int ordinal, Stream stream);

  [[nodiscard]] ScratchArrays arrays(int copy = 0) const;

 private:
  /// In bytes. The terms come first; from `cta_sums` on, the slots start vacant and not as zeros.
  struct Offsets {
    explicit Offsets(const ScratchShape& shape);

    std::size_t vectors;
    std::size_t result;
    std::size_t cta_arrivals;
    std::size_t arrivals;
    std::size_t cta_sums;
    std::size_t partials;
    std::size_t end;
  };

  Offsets offsets_;
  int width_;
  DeviceMemory memory_;
};

/// A matrix's own scratch. Each product that uses it waits, on the GPU, for the one before.
///
/// A graph is replayed without the library's knowledge, so captured products have scratch of their
/// own and never meet plain ones. Within one capture they are ordered like plain ones.
class SharedScratch {
 public:
  SharedScratch(const ScratchShape& shape, int ordinal, Stream stream);

  /// Later products use scratch of this shape. The old stays, since graphs may refer to it.
  void reshape(const ScratchShape& shape, int ordinal, Stream stream);

  /// Calls `launch(arrays)`, which queues its kernels in `stream`.
  template <class Launch>
  void take_turn(Stream stream, const Launch& launch) {
    const std::scoped_lock lock(mutex_);
    Queue& queue = join_queue(stream);
    launch(scratch_.back().arrays(&queue == &plain_queue_ ? 0 : 1));
    leave_queue(queue, stream);
  }

  /// Where a product that is not captured may leave its result until the host has read it.
  struct ResultPlace {
    std::unique_lock<std::mutex> reservation;
    void* address;
  };

  /// Its lock is not the turns', so a product that waits for its result holds up no queued one.
  [[nodiscard]] ResultPlace reserve_result() {
    return {std::unique_lock(result_mutex_), scratch_.back().arrays().result};
  }

 private:
  struct Queue {
    Event last_use = make_event();
    bool is_used = false;
    unsigned long long capture = 0;
  };

  /// CUDA never says that a capture has ended, so the least recently used one is forgotten. Should
  /// it come back, its next product follows all that it holds.
  static constexpr std::size_t tracked_captures = 16;

  Queue& join_queue(Stream stream);
  void leave_queue(Queue& queue, Stream stream);
  Queue& queue_of_capture(unsigned long long capture);

  std::mutex mutex_;
  std::mutex result_mutex_;
  std::list<CudaScratch> scratch_;  ///< each for plain products, and for captured ones
  Queue plain_queue_;
  std::array<Queue, tracked_captures> capture_queues_;  ///< the most recently used first
  unsigned long long highest_forgotten_ = 0;
};

}  // namespace bitspmv::detail
