// Stands in for on_gpu.cu in a build without CUDA, where no matrix can be on a GPU.
#include "bitspmv/error.hpp"
#include "python/gradient/gradient.hpp"

namespace bitspmv::python {

void gradient_on_gpu(const AnyGradient& /*task*/, detail::ValueType /*type*/, int /*ordinal*/,
                     Stream /*stream*/) {
  throw Error("cannot use a GPU: bitspmv was built without CUDA", ErrorKind::gpu);
}

}  // namespace bitspmv::python
