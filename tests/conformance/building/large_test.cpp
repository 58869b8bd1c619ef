// Matrices that only a real GPU gets through in good time.
#include <gtest/gtest.h>

#include "matrices/generators.hpp"
#include "support/parallel.hpp"
#include "tests/conformance/building/same_blocks.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

using DeviceBuildByKind = testing::TestWithParam<Blocks>;

TEST_P(DeviceBuildByKind, RowsAroundEveryBoundary) {
  const std::int64_t width = block_width(GetParam());
  expect_same_blocks(
      rows_of_lengths(around({1, 8, 32, width, 2 * width, width * fan_in(GetParam())})),
      {.blocks = GetParam(), .transpose = true});
  for (const std::int64_t rows : around({1, 8, 32, segment_rows, panel_rows, 2 * panel_rows})) {
    expect_same_blocks(scattered(rows, 90'000, 5, 1), {.blocks = GetParam()});
  }
}

TEST_P(DeviceBuildByKind, StencilsMeshesAndGraphs) {
  for (const char* const spec : {"grid7:40", "holes7:40,random", "hex3:14", "rmat:12,random"}) {
    SCOPED_TRACE(spec);
    expect_same_blocks(generators::generate(spec), {.blocks = GetParam(), .transpose = true});
  }
}

INSTANTIATE_TEST_SUITE_P(, DeviceBuildByKind,
                         testing::Values(Blocks::automatic, Blocks::tile, Blocks::band,
                                         Blocks::segment));

TEST(DeviceBuildOfAGraph, GetsTheHostsColumnCache) {
  const Csr<double> a = generators::generate("rmat:18");
  EXPECT_NE(expect_same_blocks(a, {}).slabs.front().layouts[detail::Segments{}].cache.columns,
            nullptr);
}

/// Row i has `width` entries from column i on. Sums of these small integers are exact in floats.
class HugeMatrix : public testing::Test {
 protected:
  static constexpr std::int64_t width = 64;
  static constexpr std::int64_t rows = (std::int64_t{1} << 31) / width + 100'003;
  static constexpr std::int64_t cols = rows + width - 1;
  static constexpr std::int64_t entries = rows * width;

  static float value(std::int64_t entry) { return static_cast<float>(entry % 251 - 125); }

  template <class Element, class ValueOf>
  static std::unique_ptr<Element[]> tabulated(std::int64_t count, const ValueOf& value_of) {
    auto elements = std::make_unique_for_overwrite<Element[]>(count);
    detail::for_each_index(count, 1 << 16, detail::thread_count(0), [&](std::int64_t i) {
      elements[i] = static_cast<Element>(value_of(i));
    });
    return elements;
  }

  template <class Element, class ValueOf>
  static DeviceBuffer<Element> on_gpu(std::int64_t count, const ValueOf& value_of) {
    return DeviceBuffer<Element>(
        std::span<const Element>(tabulated<Element>(count, value_of).get(), count));
  }
};

// It takes 10 GB of host memory and 55 GB on the GPU: run it with --gtest_also_run_disabled_tests.
TEST_F(HugeMatrix, DISABLED_MoreThanTwoToThe31Entries) {
  const auto x_at = [](std::int64_t column) { return static_cast<float>(column % 13 + 1); };
  const auto offsets = on_gpu<std::int64_t>(rows + 1, [](std::int64_t row) { return row * width; });
  const auto columns = on_gpu<int>(entries, [](std::int64_t k) { return k / width + k % width; });
  const auto values = on_gpu<float>(entries, value);
  const auto negated = on_gpu<float>(entries, [](std::int64_t k) { return -value(k); });
  const auto x = on_gpu<float>(cols, x_at);
  const auto expected = tabulated<float>(rows, [&](std::int64_t row) {
    float sum = 0;
    for (std::int64_t k = 0; k < width; ++k) sum += value(row * width + k) * x_at(row + k);
    return sum;
  });
  const auto expect_product = [&](const Matrix<float>& a, float alpha) {
    DeviceBuffer<float> y(std::vector<float>(rows, static_cast<float>(nan)));
    a.multiply(x, y, {.alpha = alpha});
    EXPECT_TRUE(std::ranges::equal(y.to_host(), std::span(expected.get(), rows)));
  };
  const CsrView<float, int, std::int64_t> view{rows, cols, offsets, columns, values};
  for (const Blocks kind : {Blocks::automatic, Blocks::tile, Blocks::band, Blocks::segment}) {
    SCOPED_TRACE(static_cast<int>(kind));
    const bool is_updatable = kind != Blocks::automatic;
    Matrix<float> a(view, {.device = Device::cuda, .blocks = kind, .updatable = is_updatable});
    EXPECT_EQ(a.entries(), entries);
    expect_product(a, 1);
    if (!is_updatable) continue;
    a.update_values(negated);
    expect_product(a, -1);
  }
}

}  // namespace
}  // namespace bitspmv::test
