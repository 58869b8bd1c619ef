// Stands in for CUDA's header of this name, so that kernels compile as C++ and run on host threads.
#pragma once

#include <tuple>
#include <utility>

#include "cuda_runtime_api.h"
#include "tests/emulator/device_builtins.hpp"
#include "tests/emulator/grid.hpp"
#include "tests/emulator/streams.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  namespace emulator = bitspmv::emulator;
  const cudaError_t status = emulator::check_launch(*config, reinterpret_cast<const void*>(kernel));
  if (status != cudaSuccess) return status;
  const std::tuple<Parameters...> parameters(std::forward<Arguments>(arguments)...);
  return emulator::enqueue(config->stream, [shape = *config, kernel, parameters] {
    const auto body = [&] { std::apply(kernel, parameters); };
    emulator::run_grid(shape, std::cref(body));
  });
}

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute,
                                 int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

// NOLINTEND(readability-identifier-naming)
