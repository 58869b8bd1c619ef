// Loads and launches kernels on the current GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "bitspmv/options.hpp"
#include "cuda/kernel_table.hpp"
#include "cuda/runtime.hpp"

namespace bitspmv::detail {

/// CUDA loads a kernel at its first use, which may allocate and wait. Asking about it does that
/// now.
template <class... Parameters>
cudaFuncAttributes load(const Kernel<Parameters...>& kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel.function)),
        "load a kernel");
  return attributes;
}

/// For kernels that call `wait_for_earlier_kernels`.
template <class... Parameters>
void load_to_start_early(Kernel<Parameters...>& kernel) {
  // What counts is the target that the kernel was compiled for: for older ones it has no wait.
  // Graphs can capture such launches since CUDA 12.3.
  kernel.starts_early = load(kernel).ptxVersion >= 90 && CUDART_VERSION >= 12030;
}

template <class... Parameters>
void allow_shared_bytes(const Kernel<Parameters...>& kernel, int bytes) {
  check(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel.function),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserve shared memory");
}

template <class... Parameters>
void launch(const Kernel<Parameters...>& kernel, std::int64_t items, Stream stream,
            std::type_identity_t<Parameters>... arguments) {
  if (items == 0) return;
  cudaLaunchAttribute early_start{};
  early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early_start.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(divide_up<std::int64_t>(items, kernel.cta_items)));
  config.blockDim = dim3(kernel.cta_threads);
  config.dynamicSmemBytes = kernel.shared_bytes;
  config.stream = stream;
  config.attrs = &early_start;
  config.numAttrs = kernel.starts_early ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel.function, arguments...), "launch a kernel");
}

}  // namespace bitspmv::detail
