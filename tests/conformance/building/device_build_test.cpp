// A GPU builds the very bytes that the host does.
#include "cuda/building/memory_meter.hpp"
#include "tests/conformance/building/given.hpp"
#include "tests/conformance/building/same_blocks.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/patterns.hpp"
#include "tests/support/variant.hpp"

namespace bitspmv::test {
namespace {

using DeviceBuild = VariantTest;

TEST_P(DeviceBuild, EveryPathThroughTheBuilders) {
  const Csr<double> a =
      backend() == Backend::gpu ? assorted() : pattern(35, 70'000, [](std::int64_t row) {
        if (row == 3 || row == 4) return run(9 - row, block_width(GetParam().blocks) + 30);
        return row % 4 == 1 ? Indices{} : Indices{row, 69'990 + row % 2};
      });
  expect_same_blocks(a, {.blocks = GetParam().blocks, .accumulate = Accumulate::atomic},
                     GetParam().imposed);
  expect_same_blocks(
      with_real_values(a),
      {.blocks = GetParam().blocks, .transpose = backend() == Backend::gpu, .updatable = true},
      GetParam().imposed);
}

TEST_P(DeviceBuild, TransposedPlanOfASmallMatrix) {
  expect_same_blocks(dense(9, 7), {.blocks = GetParam().blocks, .transpose = true},
                     GetParam().imposed);
}

BITSPMV_RUN_IN_EACH_KIND(DeviceBuild);
INSTANTIATE_TEST_SUITE_P(Planned, DeviceBuild, testing::Values(Variant{}),
                         testing::PrintToStringParamName());

TEST(DeviceBuildOfValues, EveryForm) {
  const Csr<double> a = dense(1, scaled(200'000, 4200));
  const auto storage_with = [&](int distinct, double last) {
    Vector values(a.entries());
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<double>(k % distinct);
    values.back() = last;
    return expect_same_blocks(with_values(a, values), {.blocks = Blocks::segment}).plan.values;
  };
  EXPECT_EQ(storage_with(1, 0), ValueStorage::uniform);
  EXPECT_EQ(storage_with(255, 0.1), ValueStorage::table);
  EXPECT_EQ(storage_with(256, 0.5), ValueStorage::fp32);
  EXPECT_EQ(storage_with(3000, 0.1), ValueStorage::full);
}

TEST(DeviceBuildOfMixedKinds, Imposed) {
  expect_same_blocks(pattern(scaled(7, 2) * panel_rows + 40, 20'000,
                             [](std::int64_t row) {
                               return row % panel_rows < scaled(2000, 10)
                                          ? Indices{row / 2, row + 1, row + 3}
                                          : Indices{};
                             }),
                     {}, mixing({Blocks::segment, Blocks::tile, Blocks::band}));
}

TEST(DeviceBuildOfAColumnCache, Imposed) {
  const Imposed imposed{.column_cache = {{static_cast<int>(scaled(29, 2)), 16}}};
  const Csr<double> a = scattered(scaled(9000, 90), 60, 20, 1);
  EXPECT_NE(expect_same_blocks(a, {.blocks = Blocks::segment}, imposed)
                .slabs.front()
                .layouts[detail::Segments{}]
                .cache.columns,
            nullptr);
  const auto matrix =
      matrix_of<double>(a.view(), {.device = Device::cuda, .blocks = Blocks::segment}, imposed);
  EXPECT_TRUE(same_matrix(matrix.to_csr(), a));
}

TEST(DeviceBuildOfSteps, Imposed) {
  const std::int64_t rows = scaled(30'000, 300);
  const Csr<double> mesh = pattern(rows, rows, [](std::int64_t row) {
    const std::int64_t node = row / 2 * 2;
    return Indices{node - 40, node - 39, node, node + 1, node + 40, node + 41};
  });
  Vector symmetric;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t k = mesh.offsets[row]; k < mesh.offsets[row + 1]; ++k) {
      symmetric.push_back(0.1 * static_cast<double>(row + mesh.columns[k]));
    }
  }
  const auto plan_with = [&](const Imposed& imposed) {
    return expect_same_blocks(with_values(mesh, symmetric), {}, imposed).plan;
  };
  const detail::KindId nodes = detail::id_of(detail::Nodes{});
  const detail::KindId bands = detail::id_of(detail::Bands{});
  EXPECT_GT(plan_with({.panel_kinds = {bands}, .mirroring = true}).mirrored_entries, 0);
  EXPECT_GT(plan_with({.panel_kinds = {nodes}, .node_size = 2, .mirroring = true}).mirrored_entries,
            0);
  EXPECT_TRUE(plan_with({.reordering = true}).is_reordered);
  EXPECT_TRUE(plan_with({.local_tables = true, .slabs = 2}).has_local_tables);
  EXPECT_GT(expect_same_blocks(assorted(), {.blocks = Blocks::segment}, {.windows = true})
                .plan.windowed_blocks,
            0);
}

TEST(DeviceBuildMemory, OnlyTheMatrixOutlivesIt) {
  const Entries a = shuffled_with_duplicates(entries_of(banded(40, 40, {-1, 0, 1})));
  const detail::DeviceMemoryMeter meter;
  {
    const Matrix<double> matrix =
        build<double>(a, {Form::coo, Place::device}, {.blocks = Blocks::segment});
    EXPECT_GE(meter.held(), matrix.plan().bytes);
    EXPECT_GT(meter.peak(), meter.held());
  }
  EXPECT_EQ(meter.held(), 0);
}

}  // namespace
}  // namespace bitspmv::test
