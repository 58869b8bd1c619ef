// What code that is compiled without CUDA's headers may ask of a GPU.
#pragma once

#include <optional>
#include <string>

#include "format/builder.hpp"

namespace bitspmv::detail {

struct GpuSearch {
  std::optional<int> ordinal{};
  std::string obstacle{};  ///< why there is none
  bool is_fault = false;   ///< the machine seems to have a GPU, so its user would want to know
};
[[nodiscard]] GpuSearch first_usable_gpu();

// These throw if there is no GPU.

/// The number of the GPU that `ordinal` names.
[[nodiscard]] int resolve_gpu(int ordinal);
/// The same, for one that must run the kernels.
[[nodiscard]] int resolve_usable_gpu(int ordinal);
[[nodiscard]] const Builder& gpu_builder();
[[nodiscard]] DeviceRoom room_of_gpu(int ordinal, ValueType type);

}  // namespace bitspmv::detail
