// Waiting that orders memory only when asked to. The standard barriers, and even atomic::wait,
// always give ThreadSanitizer a happens-before edge, which would hide a missing __syncwarp.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <thread>

#include "tests/emulator/grid.hpp"

namespace bitspmv::emulator {

/// A count that threads can wait on. Its fences order memory for the processor, and
/// ThreadSanitizer takes no notice of fences.
class Signal {
 public:
  [[nodiscard]] unsigned count() const { return count_.load(std::memory_order_relaxed); }

  void raise() {
    std::atomic_thread_fence(std::memory_order_release);
    count_.fetch_add(1, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (sleepers_.load(std::memory_order_relaxed) > 0) futex(FUTEX_WAKE_PRIVATE, INT_MAX);
  }

  /// Returns once the count is no longer `seen`, yielding a few times before it sleeps.
  void wait_past(unsigned seen, int yields = 0) {
    for (int i = 0; i < yields && count() == seen; ++i) std::this_thread::yield();
    while (count() == seen) {
      sleepers_.fetch_add(1, std::memory_order_relaxed);
      std::atomic_thread_fence(std::memory_order_seq_cst);
      futex(FUTEX_WAIT_PRIVATE, seen);
      sleepers_.fetch_sub(1, std::memory_order_relaxed);
    }
    std::atomic_thread_fence(std::memory_order_acquire);
  }

 private:
  void futex(int operation, unsigned value) {
    syscall(SYS_futex, &count_, operation, value, nullptr, nullptr, 0);
  }

  std::atomic<unsigned> count_{0};
  std::atomic<int> sleepers_{0};
};

/// A happens-before edge from every `release` to each later `acquire`.
class Edge {
 public:
  void release() { word_.fetch_add(1, std::memory_order_release); }
  void acquire() const { (void)word_.load(std::memory_order_acquire); }

 private:
  std::atomic<unsigned> word_{0};
};

/// Why a thread waits at a barrier.
enum class Reason { none, shuffle, ballot, sync_warp, sync_cta, exit };

/// A reusable barrier at which all must arrive for the same reason.
class Barrier {
 public:
  /// Alternates from round to round. A fast thread can be one round ahead of a slow one, but not
  /// two, so two copies of any state keep them apart.
  [[nodiscard]] unsigned parity() const { return opened_.count() % 2; }

  /// Waits for `parties` threads. The last to arrive calls `complete` before any leaves.
  template <class Completion>
  void meet(unsigned parties, Reason reason, const Completion& complete) {
    const unsigned round = opened_.count();
    const bool orders_memory = reason != Reason::shuffle && reason != Reason::ballot;
    Edge& edge = edges_[round % 2];
    agree_on(reason);
    if (orders_memory) edge.release();
    std::atomic_thread_fence(std::memory_order_release);
    if (arrived_.fetch_add(1, std::memory_order_relaxed) + 1 < parties) {
      opened_.wait_past(round, yields_before_sleep);
      if (orders_memory) edge.acquire();
      return;
    }
    std::atomic_thread_fence(std::memory_order_acquire);
    if (orders_memory) edge.acquire();
    complete();
    if (orders_memory) edge.release();
    arrived_.store(0, std::memory_order_relaxed);
    reason_.store(Reason::none, std::memory_order_relaxed);
    opened_.raise();
  }

 private:
  // One turn of the run queue usually brings the whole warp, and costs less than a sleep.
  static constexpr int yields_before_sleep = 2;

  void agree_on(Reason reason) {
    const Reason others = reason_.exchange(reason, std::memory_order_relaxed);
    if (others == Reason::none || others == reason) return;
    fault(others == Reason::exit || reason == Reason::exit
              ? "a thread exited while others wait for it"
              : "threads wait in different collectives");
  }

  std::atomic<unsigned> arrived_{0};
  std::atomic<Reason> reason_{Reason::none};
  std::array<Edge, 2> edges_;
  Signal opened_;
};

}  // namespace bitspmv::emulator
