#include "cuda/instances/all_kinds.cuh"
#include "kernels/cuda/many/kernel.cuh"

namespace bitspmv::detail {
namespace {

template <class Walk, class T, gpu::Loads loads>
Kernel<typename Walk::Layout, ManyProduct<T>, gpu::Grouping> many_kernel_of() {
  constexpr int threads = gpu::many_cta_threads;
  constexpr int warps = threads / warp_lanes;
  return {&gpu::many_kernel<Walk, T, loads>, threads, warps, warps * Walk::warp_shared_bytes,
          EarlyReads::values};
}

}  // namespace

template <class T>
PerKind<ManyKernels, T> many_kernels() {
  PerKind<ManyKernels, T> kernels;
  Kinds::for_each([&]<class Kind>(Kind kind) {
    using Walk = typename Kind::GpuKernels::template Walk<T>;
    using enum gpu::Loads;
    kernels[kind] = {{many_kernel_of<Walk, T, strided>(), many_kernel_of<Walk, T, one_pack>(),
                      many_kernel_of<Walk, T, two_packs>()},
                     Walk::tuning.min_two_pack_bytes};
  });
  return kernels;
}

template PerKind<ManyKernels, float> many_kernels<float>();
template PerKind<ManyKernels, double> many_kernels<double>();
template PerKind<ManyKernels, Complex<float>> many_kernels<Complex<float>>();
template PerKind<ManyKernels, Complex<double>> many_kernels<Complex<double>>();

}  // namespace bitspmv::detail
