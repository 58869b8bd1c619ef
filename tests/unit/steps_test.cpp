// Which optional steps the planner takes by itself. A small cache stands in for a large matrix.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/built_on_host.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

constexpr std::int64_t many = 1'000'000;

Plan plan_on_gpu(const Csr<double>& a, std::int64_t products = many, detail::DeviceRoom room = {}) {
  return built_on_host(a, {.device = Device::cuda, .expected_products = products}, {}, room).plan;
}

/// A 9-point grid of nodes with `size` unknowns.
Csr<double> symmetric_grid(std::int64_t side, std::int64_t size, bool is_shuffled) {
  Indices labels = run(0, side * side);
  if (is_shuffled) std::ranges::shuffle(labels, std::mt19937(1));
  Indices nodes(labels.size());
  for (std::int64_t node = 0; node < side * side; ++node) nodes[labels[node]] = node;
  Csr<double> a{.rows = side * side * size, .cols = side * side * size};
  Indices near;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    near.clear();
    for (std::int64_t k = 0; k < 9; ++k) {
      const std::int64_t node = nodes[row / size] + (k / 3 - 1) * side + k % 3 - 1;
      if (node >= 0 && node < side * side) near.push_back(labels[node]);
    }
    std::ranges::sort(near);
    for (std::int64_t k = 0; k < std::ssize(near) * size; ++k) {
      const std::int64_t column = near[k / size] * size + k % size;
      a.columns.push_back(static_cast<std::int32_t>(column));
      a.values.push_back(0.1 * static_cast<double>(row * column + row + column));
    }
    a.offsets.push_back(a.entries());
  }
  return a;
}

TEST(PlannedSteps, SymmetricStencilIsMirroredOnlyWhereThatPaysAndFits) {
  // A smaller one would stay in the cache, where fewer bytes gain nothing.
  Csr<double> a = symmetric_grid(620, 1, false);
  EXPECT_GT(plan_on_gpu(a).mirrored_entries, a.entries() * 4 / 10);
  EXPECT_EQ(plan_on_gpu(a, 10).mirrored_entries, 0);
  EXPECT_EQ(plan_on_gpu(a, many, {.memory_bytes = 60e6}).mirrored_entries, 0);
  EXPECT_EQ(plan_on_gpu(with_real_values(a)).mirrored_entries, 0);
}

TEST(PlannedSteps, NodeSizeIsFound) {
  const Plan plan = plan_on_gpu(symmetric_grid(130, 5, true));
  EXPECT_EQ(plan.node_size, 5);
  EXPECT_EQ(plan.ranges.front().kind, Blocks::tile);
}

TEST(PlannedSteps, ShuffledMeshIsReorderedAndARandomGraphIsCut) {
  const detail::DeviceRoom room{.cache_bytes = 2e6};
  const Plan mesh = plan_on_gpu(symmetric_grid(460, 1, true), many, room);
  EXPECT_TRUE(mesh.is_reordered);
  const Plan graph = plan_on_gpu(scattered(150'000, 150'000, 24, 1), many, {.cache_bytes = 1e6});
  EXPECT_FALSE(graph.is_reordered);
  EXPECT_GT(graph.slabs, 1);
}

TEST(PlannedSteps, OneOddRowLeavesAStencilItsOneByteCodes) {
  Csr<double> a = symmetric_grid(460, 1, false);
  a.values = small_integers(a.entries(), 1);
  std::ranges::copy(reals(300, 1), a.values.begin());
  const Plan plan = plan_on_gpu(a);
  EXPECT_TRUE(plan.has_local_tables);
  EXPECT_LT(plan.bytes, 2 * a.entries());
}

}  // namespace
}  // namespace bitspmv::test
