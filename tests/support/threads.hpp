#pragma once

#include <cstdlib>
#include <thread>
#include <vector>

namespace bitspmv::test {

/// Calls `body(i)` for each i below `count`, on threads that run at once.
///
/// With BITSPMV_THREADS_IN_TURN set, they run one after another. compute-sanitizer's racecheck
/// needs that: it loses track of launches that several threads make at once, and then fails or
/// hangs. It looks only within a CTA, so it misses nothing.
template <class Body>
void on_threads(unsigned count, const Body& body) {
  const bool in_turn = std::getenv("BITSPMV_THREADS_IN_TURN") != nullptr;
  std::vector<std::jthread> threads;
  for (unsigned i = 0; i < count; ++i) {
    threads.emplace_back(body, i);
    if (in_turn) threads.back().join();
  }
}

}  // namespace bitspmv::test
