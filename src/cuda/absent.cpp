// Stands in for the CUDA back end in a build without it.
#include "backend.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"
#include "cuda/entry_points.hpp"

namespace bitspmv {

int gpu_count() { return 0; }

namespace detail {

[[noreturn]] static void refuse() {
  throw Error("cannot use a GPU: bitspmv was built without CUDA", ErrorKind::gpu);
}

GpuSearch first_usable_gpu() { return {.obstacle = "this build has no CUDA"}; }
int resolve_usable_gpu(int /*ordinal*/) { refuse(); }
const Builder& gpu_builder() { refuse(); }
DeviceRoom room_of_gpu(int /*ordinal*/, ValueType /*type*/) { refuse(); }
void FreeDeviceMemory::operator()(void* /*memory*/) const noexcept {}

DeviceMemory allocate_on_device(std::size_t /*count*/, std::size_t /*element_bytes*/,
                                int /*ordinal*/) {
  refuse();
}

void fill_and_wait(const DeviceMemory& /*memory*/, std::size_t /*bytes*/, unsigned char /*byte*/,
                   Stream /*stream*/) {
  refuse();
}

void copy_and_wait(int /*ordinal*/, std::span<std::byte> to, std::span<const std::byte> from,
                   Stream /*stream*/) {
  if (!to.empty() || !from.empty()) refuse();
}

template <class T>
std::unique_ptr<Backend<T>> make_cuda_backend(const BlockedMatrix& /*matrix*/,
                                              const BuildOptions& /*options*/) {
  refuse();
}

template BackendMaker<float> make_cuda_backend<float>;
template BackendMaker<double> make_cuda_backend<double>;
template BackendMaker<std::complex<float>> make_cuda_backend<std::complex<float>>;
template BackendMaker<std::complex<double>> make_cuda_backend<std::complex<double>>;

}  // namespace detail
}  // namespace bitspmv
