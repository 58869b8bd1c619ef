#include "cuda/runtime.hpp"

#include <limits>
#include <string>

#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"

namespace bitspmv {

int gpu_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

namespace detail {
namespace {

using std::to_string;

/// What keeps the current GPU from an address, or null if nothing does.
const char* obstacle(const void* address, int ordinal) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "inspect a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered) {
    // Only hardware coherence counts: paging host memory in on faults would hide the mistake.
    const bool is_coherent =
        gpu_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables, ordinal) != 0;
    return is_coherent ? nullptr : "ordinary host memory";
  }
  if (attributes.devicePointer == address) return nullptr;
  return attributes.type == cudaMemoryTypeDevice ? "another GPU's memory" : "unmapped host memory";
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // The exception reports it; left in place, it would also fail the caller's next CUDA check.
  cudaGetLastError();
  throw Error(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
}

int resolve_gpu(int ordinal) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a GPU");
  if (ordinal == current_gpu) check(cudaGetDevice(&ordinal), "find a GPU");
  if (ordinal < 0 || ordinal >= count) {
    throw Error("ordinal is " + to_string(ordinal) + ", but the number of GPUs is " +
                to_string(count));
  }
  return ordinal;
}

CurrentGpu::CurrentGpu(int ordinal) {
  check(cudaGetDevice(&previous_), "find the current GPU");
  // Even when the number is the same: on a new thread this binds the context, without which
  // pointers look unreachable.
  check(cudaSetDevice(ordinal), "select the GPU");
  switched_ = previous_ != ordinal;
}

CurrentGpu::~CurrentGpu() {
  if (switched_) cudaSetDevice(previous_);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  return Event(event);
}

int gpu_attribute(cudaDeviceAttr attribute, int ordinal) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, ordinal), "query the GPU");
  return value;
}

void check_reachable(const void* data, std::size_t bytes, const char* name, int ordinal) {
  if (bytes == 0) return;
  if (const char* const memory = obstacle(data, ordinal)) {
    throw Error(std::string(name) + " is in " + memory + ", which GPU " + to_string(ordinal) +
                " cannot reach");
  }
  if (obstacle(static_cast<const char*>(data) + bytes - 1, ordinal) != nullptr) {
    throw Error(std::string(name) + " runs past the end of the memory that GPU " +
                to_string(ordinal) + " can reach");
  }
}

void FreeDeviceMemory::operator()(void* memory) const noexcept { cudaFree(memory); }

DeviceMemory allocate_on_device(std::size_t count, std::size_t element_bytes, int ordinal) {
  const CurrentGpu gpu(resolve_gpu(ordinal));
  if (count == 0) return nullptr;
  void* memory = nullptr;
  const bool overflows = count > std::numeric_limits<std::size_t>::max() / element_bytes;
  const cudaError_t status =
      overflows ? cudaErrorMemoryAllocation : cudaMalloc(&memory, count * element_bytes);
  if (status != cudaSuccess) {
    const std::string size = element_bytes == 1 ? "" : " × " + to_string(element_bytes);
    check(status, ("allocate " + to_string(count) + size + " bytes of GPU memory").c_str());
  }
  return DeviceMemory(memory);
}

void copy_and_wait(std::span<std::byte> to, std::span<const std::byte> from, Stream stream) {
  if (to.size() != from.size()) {
    throw Error("cannot copy " + to_string(from.size()) + " bytes into a buffer of " +
                to_string(to.size()));
  }
  if (to.empty()) return;
  check(cudaMemcpyAsync(to.data(), from.data(), to.size(), cudaMemcpyDefault, stream), "copy");
  check(cudaStreamSynchronize(stream), "finish a copy");
}

}  // namespace detail
}  // namespace bitspmv
