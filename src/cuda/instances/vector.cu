#include "cuda/kernel_table.hpp"
#include "kernels/cuda/reordering.cuh"
#include "kernels/cuda/scale.cuh"
#include "kernels/cuda/sum.cuh"

namespace bitspmv::detail {

template <class T>
VectorKernels<T> vector_kernels() {
  using Sum = gpu::SumTuning<T>;
  constexpr int threads = gpu::reordering_cta_threads;
  constexpr int rows = threads * gpu::reordering_lane_rows;
  return {{&gpu::scale_kernel<T>, gpu::scale_cta_threads, gpu::scale_cta_threads, 0,
           EarlyReads::anything},
          {&gpu::scale_many_kernel<T>, gpu::scale_cta_threads, gpu::scale_cta_threads, 0,
           EarlyReads::anything},
          {&gpu::sum_kernel<T>, Sum::cta_threads, Sum::cta_threads * Sum::terms_in_flight,
           Sum::shared_bytes, EarlyReads::indices},
          {&gpu::reorder_kernel<T>, threads, rows, 0, EarlyReads::indices},
          {&gpu::restore_kernel<T>, threads, rows, 0, EarlyReads::indices}};
}

template VectorKernels<float> vector_kernels();
template VectorKernels<double> vector_kernels();
template VectorKernels<Complex<float>> vector_kernels();
template VectorKernels<Complex<double>> vector_kernels();

}  // namespace bitspmv::detail
