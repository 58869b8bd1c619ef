#include "bench/many/dense_tasks.hpp"

#include <algorithm>

#include "cuda/runtime.hpp"

namespace bitspmv::bench {
namespace {

constexpr int cta_threads = 256;
/// Enough to fill any GPU. Each thread then takes several places.
constexpr std::int64_t most_ctas = 4096;

__device__ __forceinline__ std::int64_t first_place() {
  return std::int64_t{blockIdx.x} * cta_threads + threadIdx.x;
}
__device__ __forceinline__ std::int64_t all_threads() {
  return std::int64_t{gridDim.x} * cta_threads;
}

template <class R>
__global__ void fill_all(FillTask<R> task) {
  for (std::int64_t place = first_place(); place < task.shape.size(); place += all_threads()) {
    task.fill(place);
  }
}

template <class R>
__global__ void transpose_all(TransposeTask<R> task) {
  for (std::int64_t row = first_place(); row < task.shape.rows; row += all_threads()) {
    task.copy_row(row);
  }
}

template <class R>
__global__ void judge_all(JudgeTask<R> task, unsigned long long* first) {
  for (std::int64_t place = first_place(); place < task.shape.size(); place += all_threads()) {
    if (!task.is_outside(place)) continue;
    atomicMin(first, static_cast<unsigned long long>(place));
    return;
  }
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::int64_t places, Stream stream,
            Arguments... arguments) {
  if (places == 0) return;
  const std::int64_t ctas = std::min((places + cta_threads - 1) / cta_threads, most_ctas);
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(ctas));
  config.blockDim = dim3(cta_threads);
  config.stream = stream;
  detail::check(cudaLaunchKernelEx(&config, kernel, arguments...),
                "launch a kernel on a dense matrix");
}

}  // namespace

template <class R>
void queue_fill(const FillTask<R>& task, Stream stream) {
  launch(fill_all<R>, task.shape.size(), stream, task);
}

template <class R>
void queue_judge(const JudgeTask<R>& task, unsigned long long* first, Stream stream) {
  launch(judge_all<R>, task.shape.size(), stream, task, first);
}

template <class R>
void queue_transpose(const TransposeTask<R>& task, Stream stream) {
  launch(transpose_all<R>, task.shape.rows, stream, task);
}

template void queue_transpose(const TransposeTask<float>&, Stream);
template void queue_transpose(const TransposeTask<double>&, Stream);
template void queue_fill(const FillTask<float>&, Stream);
template void queue_fill(const FillTask<double>&, Stream);
template void queue_judge(const JudgeTask<float>&, unsigned long long*, Stream);
template void queue_judge(const JudgeTask<double>&, unsigned long long*, Stream);

}  // namespace bitspmv::bench
