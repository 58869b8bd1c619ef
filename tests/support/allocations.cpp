#include "tests/support/allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace bitspmv::test {
namespace {

// Relaxed, so that allocating does not order threads and hide their races.
constexpr auto relaxed = std::memory_order_relaxed;
constexpr std::int64_t nobody = -1;
constexpr std::align_val_t usual{alignof(std::max_align_t)};

std::atomic<std::int64_t> made{0};
std::atomic<std::int64_t> alive{0};
std::atomic<std::int64_t> victim{nobody};

void* try_allocate(std::size_t bytes, std::align_val_t alignment) noexcept {
  if (made.fetch_add(1, relaxed) == victim.load(relaxed)) return nullptr;
  void* memory = nullptr;
  const auto boundary = static_cast<std::size_t>(std::max(alignment, usual));
  if (posix_memalign(&memory, boundary, std::max<std::size_t>(bytes, 1)) != 0) return nullptr;
  alive.fetch_add(1, relaxed);
  return memory;
}

void* allocate(std::size_t bytes, std::align_val_t alignment) {
  void* const memory = try_allocate(bytes, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void release(void* memory) noexcept {
  if (memory != nullptr) alive.fetch_sub(1, relaxed);
  std::free(memory);
}

}  // namespace

std::int64_t allocations_made() { return made.load(relaxed); }
std::int64_t allocations_alive() { return alive.load(relaxed); }

ScopedAllocationFailure::ScopedAllocationFailure(std::int64_t successes)
    : victim_(allocations_made() + successes) {
  victim.store(victim_, relaxed);
}

ScopedAllocationFailure::~ScopedAllocationFailure() { victim.store(nobody, relaxed); }

}  // namespace bitspmv::test

// The sanitizers define each form themselves, so none can be left to forward to another.
using namespace bitspmv::test;
using Alignment = std::align_val_t;
using Nothrow = const std::nothrow_t&;

void* operator new(std::size_t bytes) { return allocate(bytes, usual); }
void* operator new[](std::size_t bytes) { return allocate(bytes, usual); }
void* operator new(std::size_t bytes, Alignment to) { return allocate(bytes, to); }
void* operator new[](std::size_t bytes, Alignment to) { return allocate(bytes, to); }
void* operator new(std::size_t bytes, Nothrow) noexcept { return try_allocate(bytes, usual); }
void* operator new[](std::size_t bytes, Nothrow) noexcept { return try_allocate(bytes, usual); }

void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, Alignment) noexcept { release(memory); }
void operator delete[](void* memory, Alignment) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, Alignment) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t, Alignment) noexcept { release(memory); }
