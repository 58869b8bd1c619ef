#include <algorithm>
#include <cstdint>

#include "format/values/value_types.hpp"
#include "kernels/cpu/pattern_gradient.hpp"
#include "python/gradient/gradient.hpp"
#include "support/parallel.hpp"

namespace bitspmv::python {

void gradient_on_cpu(const AnyGradient& task, detail::ValueType type, int threads) {
  // Enough to pay for waking a thread.
  constexpr std::int64_t terms_per_piece = 1 << 15;
  const std::int64_t grain = std::max<std::int64_t>(1, terms_per_piece / (task.width + 1));
  detail::with_number_type(type, [&]<class T>(T) {
    detail::for_each_range(task.entries, grain, detail::thread_count(threads),
                           [&](std::int64_t first, std::int64_t last) {
                             detail::cpu::pattern_gradient(with_type<T>(task), first, last);
                           });
  });
}

}  // namespace bitspmv::python
