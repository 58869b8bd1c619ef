// Runs the gradient on the pattern, which kernels/pattern_gradient.hpp defines, for any element
// type. The arrays are in the memory of the device that does the work.
#pragma once

#include "bitspmv/detail/any_view.hpp"
#include "bitspmv/options.hpp"
#include "kernels/pattern_gradient.hpp"

namespace bitspmv::python {

using AnyGradient = detail::PatternGradient<void>;

template <class T>
detail::PatternGradient<T> with_type(const AnyGradient& task) {
  return {.entries = task.entries,
          .rows = task.rows,
          .columns = task.columns,
          .width = task.width,
          .left = static_cast<const T*>(task.left),
          .right = static_cast<const T*>(task.right),
          .result = static_cast<T*>(task.result)};
}

/// `threads` is as in `BuildOptions`.
void gradient_on_cpu(const AnyGradient& task, detail::ValueType type, int threads);
/// Queues the work, which a graph can capture.
void gradient_on_gpu(const AnyGradient& task, detail::ValueType type, int ordinal, Stream stream);

}  // namespace bitspmv::python
