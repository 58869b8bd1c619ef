#include "tests/conformance/building/same_blocks.hpp"

#include <algorithm>

#include "cuda/entry_points.hpp"
#include "tests/conformance/building/given.hpp"

namespace bitspmv::test {
namespace {

using detail::BlockedMatrix;

std::span<std::byte> bytes_in(const detail::Memory& memory) {
  return {static_cast<std::byte*>(memory.get()), bytes_of(memory)};
}

testing::AssertionResult same_blocks(const BlockedMatrix& on_gpu, const BlockedMatrix& on_host) {
  if (on_gpu.plan.bytes != on_host.plan.bytes || on_gpu.plan.blocks != on_host.plan.blocks ||
      on_gpu.plan.values != on_host.plan.values || on_gpu.table != on_host.table ||
      on_gpu.scratch.partials != on_host.scratch.partials ||
      on_gpu.slabs.front().layouts[detail::Segments{}].deferred_slots !=
          on_host.slabs.front().layouts[detail::Segments{}].deferred_slots) {
    return testing::AssertionFailure() << "the plans differ";
  }
  // The GPU's may have a buffer for updates at the end.
  for (std::size_t i = 0; i < on_host.arrays.size(); ++i) {
    std::vector<std::byte> copy(bytes_of(on_gpu.arrays.at(i)));
    detail::copy_and_wait(0, copy, bytes_in(on_gpu.arrays[i]), nullptr);
    if (!std::ranges::equal(copy, bytes_in(on_host.arrays[i]))) {
      return testing::AssertionFailure() << "array " << i << " differs";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace

BlockedMatrix expect_same_blocks(const Csr<double>& a, BuildOptions options,
                                 const detail::Imposed& imposed) {
  options.device = Device::cuda;
  options.ordinal = 0;
  const detail::Recipe recipe{
      options, detail::ValueType::f64, {.column_cache = {.ranges = 132, .columns = 9000}}, imposed};
  const Placed offsets(a.offsets, Place::device);
  const Placed columns(a.columns, Place::device);
  const Placed values(a.values, Place::device);
  const CsrView<double, std::int32_t, std::int64_t> view{a.rows, a.cols, offsets.span(),
                                                         columns.span(), values.span()};
  const detail::BuiltPlans on_gpu = detail::gpu_builder().build(detail::erase_types(view), recipe);
  detail::BuiltPlans on_host = detail::host_builder().build(detail::erase_types(a.view()), recipe);
  EXPECT_TRUE(same_blocks(on_gpu.forward, on_host.forward));
  if (on_gpu.transposed && on_host.transposed) {
    EXPECT_TRUE(same_blocks(*on_gpu.transposed, *on_host.transposed));
  }
  EXPECT_EQ(on_gpu.transposed.has_value(), options.transpose);
  return std::move(on_host.forward);
}

}  // namespace bitspmv::test
