// The last step of a reduction: adds up its terms in an order that depends only on their number.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/product.hpp"

namespace bitspmv::detail::gpu {

template <class T>
struct SumTuning {
  /// The last CTA to finish adds up all the CTAs' sums, with a thread for each.
  static constexpr int cta_threads = max_summing_ctas;
  static constexpr int warps = cta_threads / warp_lanes;
  static constexpr int terms_in_flight = 8;
  static constexpr int shared_bytes = warps * sizeof(Term<T>) + sizeof(bool);
};

/// Σ `value` over the CTA, in every thread.
template <class T>
__device__ __forceinline__ Term<T> cta_sum(Term<T> value) {
  auto* const warp_sums = reinterpret_cast<Term<T>*>(shared_memory());
  value = butterfly_sum<1, warp_lanes>(value);
  if (lane_id() == 0) warp_sums[warp_in_cta()] = value;
  __syncthreads();
  Term<T> sum = 0;
#pragma unroll
  for (int warp = 0; warp < SumTuning<T>::warps; ++warp) sum += warp_sums[warp];
  __syncthreads();
  return sum;
}

/// Σ `term_of(first[i], second[i])` over the share of [0, count) that falls to CTA `cta` of `ctas`.
template <class T, class Element, class TermOf>
__device__ __forceinline__ Term<T> sum_share(const Element* first, const Element* second,
                                             std::int64_t count, std::int64_t cta,
                                             std::int64_t ctas, const TermOf& term_of) {
  constexpr int threads = SumTuning<T>::cta_threads;
  constexpr int batch = SumTuning<T>::terms_in_flight;
  Term<T> sum = 0;
#pragma unroll 1
  for (auto i = cta * threads * batch + threadIdx.x; i < count; i += ctas * threads * batch) {
    Element firsts[batch] = {};
    Element seconds[batch] = {};
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      if (i + k * threads < count) {
        firsts[k] = first[i + k * threads];
        seconds[k] = second[i + k * threads];
      }
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) sum += term_of(firsts[k], seconds[k]);
  }
  return cta_sum<T>(sum);
}

template <class T>
__device__ __forceinline__ Term<T> sum_squares(const Summation<T>& job, double scale, unsigned cta,
                                               unsigned ctas) {
  return sum_share<T>(job.y, job.y, job.rows, cta, ctas,
                      [scale](T r, T) { return norm_term(r, scale); });
}

template <class T>
__device__ __forceinline__ Term<T> sum_own_share(const Summation<T>& job) {
  if (job.terms != nullptr) {
    return sum_share<T>(job.terms, job.terms, job.count, blockIdx.x, gridDim.x,
                        [](Term<T> term, Term<T>) { return term; });
  }
  if (job.reduction == Reduction::norm) return sum_squares(job, 1, blockIdx.x, gridDim.x);
  return sum_share<T>(job.x, job.y, job.rows, blockIdx.x, gridDim.x,
                      [](T x, T y) { return dot_term(x, y); });
}

/// Leaves the CTA's sum in its slot, and says whether all the others have left theirs.
template <class T>
__device__ __forceinline__ bool cta_arrives_last(const Summation<T>& job, Term<T> sum) {
  bool& is_last = *reinterpret_cast<bool*>(shared_memory() + SumTuning<T>::warps * sizeof(sum));
  if (threadIdx.x == 0) {
    Slots<Term<T>>::fill(job.cta_sums + blockIdx.x, sum);
    is_last = atomicInc(job.arrivals, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  return is_last;
}

template <class T>
__global__ void __launch_bounds__(SumTuning<T>::cta_threads, 1) sum_kernel(const Summation<T> job) {
  trigger_dependent_launch();
  grid_dependency_sync();
  Term<T> sum = sum_own_share(job);
  if (gridDim.x > 1) {
    if (!cta_arrives_last(job, sum)) return;
    const int slots = threadIdx.x < gridDim.x ? 1 : 0;
    sum = cta_sum<T>(Slots<Term<T>>::drain(job.cta_sums + threadIdx.x, slots, 1));
  }
  const double scale = job.reduction == Reduction::norm ? scale_for_norm(real_part_of(sum)) : 1;
  // Slow in one CTA, but only for a norm beyond 10^154 or below 10^−135.
  if (scale != 1) sum = sum_squares(job, scale, 0, 1);
  if (threadIdx.x == 0) store_result<T>(job.result, job.reduction, sum, scale);
}

}  // namespace bitspmv::detail::gpu
