#pragma once

#include "format/builder.hpp"

namespace bitspmv::detail {

[[nodiscard]] const Builder& gpu_builder();

}  // namespace bitspmv::detail
