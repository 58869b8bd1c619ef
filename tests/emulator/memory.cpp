// Device memory is host memory that the runtime keeps a list of. It comes from operator new, so a
// test that makes host allocations fail reaches these too.
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "tests/emulator/poison.hpp"
#include "tests/emulator/streams.hpp"

namespace bitspmv::emulator {
namespace {

constexpr std::align_val_t alignment{256};
constexpr std::size_t max_allocation_bytes = std::size_t{8} << 30;

struct Allocation {
  std::uintptr_t end = 0;
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  int device = 0;
};

std::mutex allocations_mutex;
// The key is the first address with its bits flipped: LeakSanitizer must not take it for a pointer,
// and lower_bound then finds the allocation that starts at or below an address.
std::map<std::uintptr_t, Allocation> allocations;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

std::optional<Allocation> allocation_at(const void* pointer) {
  const std::scoped_lock lock(allocations_mutex);
  const auto found = allocations.lower_bound(~address_of(pointer));
  if (found == allocations.end() || address_of(pointer) >= found->second.end) return std::nullopt;
  return found->second;
}

cudaError_t allocate(void** memory, std::size_t bytes, cudaMemoryType type) {
  *memory = nullptr;
  if (const cudaError_t status = report_blocking(); status != cudaSuccess) return status;
  if (bytes == 0) return cudaSuccess;
  if (bytes > max_allocation_bytes) return report(cudaErrorMemoryAllocation);
  try {
    *memory = operator new(bytes, alignment);
    const std::scoped_lock lock(allocations_mutex);
    allocations[~address_of(*memory)] = {address_of(*memory) + bytes, type, thread_state.device};
  } catch (const std::bad_alloc&) {
    operator delete(std::exchange(*memory, nullptr), alignment);
    return report(cudaErrorMemoryAllocation);
  }
  poison(static_cast<unsigned char*>(*memory), bytes);
  return cudaSuccess;
}

/// Whether the range stays inside its allocation, or is plain host memory where that is allowed.
/// Stricter than CUDA, it refuses another GPU's memory: nothing would order a copy with that GPU's
/// work.
bool is_valid_range(const void* pointer, std::size_t bytes, bool must_be_on_device) {
  const auto allocation = allocation_at(pointer);
  if (allocation && allocation->type == cudaMemoryTypeDevice &&
      allocation->device != thread_state.device)
    return false;
  return allocation ? bytes <= allocation->end - address_of(pointer) : !must_be_on_device;
}

}  // namespace
}  // namespace bitspmv::emulator

using namespace bitspmv::emulator;

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return allocate(memory, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void** memory, std::size_t bytes) {
  return allocate(memory, bytes, cudaMemoryTypeManaged);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  return allocate(memory, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void* memory) {
  if (const cudaError_t status = report_blocking(); status != cudaSuccess) return status;
  if (memory == nullptr) return cudaSuccess;
  const std::scoped_lock lock(allocations_mutex);
  if (allocations.erase(~address_of(memory)) == 0) return report(cudaErrorInvalidValue);
  operator delete(memory, alignment);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaMemGetInfo(std::size_t* unused, std::size_t* total) {
  *unused = *total = std::size_t{80} << 30;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, const_cast<void*>(pointer)};
  if (const auto allocation = allocation_at(pointer)) {
    attributes->type = allocation->type;
    attributes->device = allocation->device;
    attributes->devicePointer = const_cast<void*>(pointer);
    if (allocation->type == cudaMemoryTypeDevice) {
      attributes->hostPointer = nullptr;
      if (allocation->device != thread_state.device) attributes->devicePointer = nullptr;
    }
  }
  return report();
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (bytes == 0) return report();
  const bool both = kind == cudaMemcpyDeviceToDevice;
  if (!is_valid_range(to, bytes, both || kind == cudaMemcpyHostToDevice) ||
      !is_valid_range(from, bytes, both || kind == cudaMemcpyDeviceToHost)) {
    return report(cudaErrorInvalidValue);
  }
  return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return report();
  if (!is_valid_range(to, bytes, true)) return report(cudaErrorInvalidValue);
  return enqueue(stream, [=] { std::memset(to, value, bytes); });
}
