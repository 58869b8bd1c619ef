// Watches operator new, on all threads. Linking allocations.cpp replaces it.
#pragma once

#include <cstdint>

namespace bitspmv::test {

/// Calls so far, and how many of their blocks are not yet freed.
[[nodiscard]] std::int64_t allocations_made();
[[nodiscard]] std::int64_t allocations_alive();

/// While it lives, the allocation after `successes` more throws std::bad_alloc.
class ScopedAllocationFailure {
 public:
  explicit ScopedAllocationFailure(std::int64_t successes);
  ScopedAllocationFailure(const ScopedAllocationFailure&) = delete;
  ScopedAllocationFailure& operator=(const ScopedAllocationFailure&) = delete;
  ~ScopedAllocationFailure();

  [[nodiscard]] bool has_struck() const { return allocations_made() > victim_; }

 private:
  std::int64_t victim_;
};

}  // namespace bitspmv::test
