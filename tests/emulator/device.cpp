// Devices, errors and the limits on launches.
#include "tests/emulator/device.hpp"

#include <map>
#include <mutex>
#include <span>
#include <utility>

#include "tests/emulator/grid.hpp"

namespace bitspmv::emulator {
namespace {

// The figures are an H100's.
constexpr int default_shared_bytes = 48 << 10;
constexpr int max_shared_bytes = 227 << 10;

int attribute_value(cudaDeviceAttr attribute, int ordinal) {
  if (attribute == cudaDevAttrComputeCapabilityMajor) return thread_state.generations[ordinal];
  if (attribute == cudaDevAttrPageableMemoryAccessUsesHostPageTables) {
    return thread_state.host_memory_is_coherent ? 1 : 0;
  }
  static const std::map<cudaDeviceAttr, int> values{
      {cudaDevAttrMultiProcessorCount, 132},
      {cudaDevAttrL2CacheSize, 50 << 20},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, max_shared_bytes},
      {cudaDevAttrComputeCapabilityMinor, 0}};
  return values.at(attribute);
}

std::mutex shared_limits_mutex;
std::map<const void*, int> shared_limits;

std::size_t shared_limit(const void* kernel) {
  const std::scoped_lock lock(shared_limits_mutex);
  const auto limit = shared_limits.find(kernel);
  return limit == shared_limits.end() ? default_shared_bytes : limit->second;
}

bool exists(int ordinal) { return ordinal >= 0 && ordinal < device_count; }
bool is_line(dim3 shape) { return shape.x > 0 && shape.y == 1 && shape.z == 1; }

}  // namespace

cudaError_t check_launch(const cudaLaunchConfig_t& shape, const void* kernel) {
  if (thread_state.launches_before_failure-- == 0) return report(cudaErrorMemoryAllocation);
  for (const cudaLaunchAttribute& attribute : std::span(shape.attrs, shape.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization &&
        attribute.val.programmaticStreamSerializationAllowed != 0) {
      ++thread_state.dependent_launches;
    }
  }
  if (!is_line(shape.gridDim) || !is_line(shape.blockDim) || shape.blockDim.x > max_cta_size ||
      shape.blockDim.x % warp_size != 0) {
    return report(cudaErrorInvalidConfiguration);
  }
  return report(shape.dynamicSmemBytes > shared_limit(kernel) ? cudaErrorInvalidValue
                                                              : cudaSuccess);
}

}  // namespace bitspmv::emulator

using namespace bitspmv::emulator;

cudaError_t cudaGetLastError() {
  report_query();
  return std::exchange(thread_state.last_error, cudaSuccess);
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "no error";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle:
      return "invalid resource handle";
    case cudaErrorStreamCaptureUnsupported:
      return "operation not permitted when stream is capturing";
    case cudaErrorStreamCaptureIsolation:
      return "dependency created on uncaptured work in another stream";
    default:
      return "invalid argument";
  }
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (thread_state.driver_version < CUDART_VERSION)
    return report_query(cudaErrorInsufficientDriver);
  *count = device_count;
  return report_query();
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = thread_state.driver_version;
  return report_query();
}

cudaError_t cudaGetDevice(int* ordinal) {
  *ordinal = thread_state.device;
  return report_query();
}

cudaError_t cudaSetDevice(int ordinal) {
  if (!exists(ordinal)) return report(cudaErrorInvalidDevice);
  thread_state.device = ordinal;
  thread_state.context = primary_context(ordinal);
  return report();
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal) {
  if (!exists(ordinal)) return report(cudaErrorInvalidDevice);
  *value = attribute_value(attribute, ordinal);
  return report_query();
}

cudaError_t cudaDeviceSynchronize() { return report_blocking(); }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  *attributes = {.maxThreadsPerBlock = max_cta_size, .ptxVersion = 90};
  return report();
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return report();
  if (value > max_shared_bytes) return report(cudaErrorInvalidValue);
  const std::scoped_lock lock(shared_limits_mutex);
  shared_limits[kernel] = value;
  return report();
}
