#include <algorithm>
#include <bit>
#include <cstdint>

#include "cuda/context.hpp"
#include "cuda/launch.hpp"
#include "format/values/value_types.hpp"
#include "kernels/cuda/pattern_gradient.cuh"
#include "python/gradient/gradient.hpp"

namespace bitspmv::python {
namespace {

namespace gpu = detail::gpu;

template <int count, class T>
void launch_with_pieces_of(const detail::PatternGradient<T>& task, Stream stream) {
  const auto wanted =
      detail::divide_up<std::int64_t>(task.width, count * gpu::gradient_loads_per_lane);
  const auto lanes = static_cast<unsigned>(std::min<std::int64_t>(wanted, detail::warp_lanes));
  const detail::Kernel<detail::PatternGradient<T>, int> kernel{
      .function = &gpu::pattern_gradient_kernel<T, count>,
      .cta_threads = gpu::gradient_cta_threads,
      .cta_items = gpu::gradient_cta_threads,
      .shared_bytes = 0,
      .early_reads = detail::EarlyReads::anything};
  detail::launch(kernel, task.entries, stream, task, static_cast<int>(std::bit_ceil(lanes)));
}

template <class T>
void launch_gradient(const detail::PatternGradient<T>& task, Stream stream) {
  const std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(task.left) |
                              reinterpret_cast<std::uintptr_t>(task.right) | task.width * sizeof(T);
  if (bits % gpu::packed_bytes == 0) {
    launch_with_pieces_of<gpu::packed_bytes / sizeof(T)>(task, stream);
  } else {
    launch_with_pieces_of<1>(task, stream);
  }
}

}  // namespace

void gradient_on_gpu(const AnyGradient& task, detail::ValueType type, int ordinal, Stream stream) {
  const detail::CurrentGpu current(ordinal, stream);
  detail::with_number_type(type, [&]<class T>(T) { launch_gradient(with_type<T>(task), stream); });
}

}  // namespace bitspmv::python
