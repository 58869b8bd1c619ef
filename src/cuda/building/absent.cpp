// Stands in for building on a GPU, in a build without CUDA.
#include "cuda/absent.hpp"

#include "cuda/building/gpu_builder.hpp"

namespace bitspmv::detail {

const Builder& gpu_builder() { refuse(); }

}  // namespace bitspmv::detail
