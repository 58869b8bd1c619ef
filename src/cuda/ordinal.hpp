// Apart from runtime.hpp, so that code which is compiled without CUDA's headers can ask too.
#pragma once

namespace bitspmv::detail {

/// The number of the GPU that `ordinal` names. Throws if there is none.
[[nodiscard]] int resolve_gpu(int ordinal);

}  // namespace bitspmv::detail
