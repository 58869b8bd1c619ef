// What the builders store. A wasteful layout still multiplies correctly, so conformance cannot
// tell.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "format/join_tree.hpp"
#include "tests/support/built_on_host.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

using detail::no_slot;

detail::BlockedMatrix build(const Csr<double>& a, Blocks kind,
                            Accumulate mode = Accumulate::segmented) {
  return built_on_host(a, {.blocks = kind, .accumulate = mode, .compress = false});
}

Vector first_values(const void* codes, std::size_t count) {
  return {static_cast<const double*>(codes), static_cast<const double*>(codes) + count};
}

TEST(TileLayout, PacksValuesInBitOrderTileAfterTile) {
  const Csr<double> a{
      3, 80, {0, 2, 5, 8}, {19, 20, 20, 21, 64, 21, 22, 65}, {1, 2, 3, 4, 7, 5, 6, 8}};
  const auto matrix = build(a, Blocks::tile);
  const detail::TileLayout& layout = matrix.slabs.front().layouts[detail::Tiles{}];
  ASSERT_EQ(layout.block_count, 1);
  ASSERT_EQ(layout.blocks[0].tiles, 2);
  EXPECT_EQ(layout.columns[0], 19);
  EXPECT_EQ(layout.bitmaps[0], 0x0C'06'03U);
  EXPECT_EQ(layout.columns[1], 64);
  EXPECT_EQ(layout.bitmaps[1], 0x02'01'00U);
  EXPECT_EQ(first_values(layout.codes, 8), (Vector{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST(BandLayout, StoresEachOccupiedDiagonalOnce) {
  const Csr<double> a{3, 9, {0, 1, 3, 4}, {0, 0, 1, 2}, {1, 2, 3, 4}};
  const auto matrix = build(a, Blocks::band);
  const detail::BandLayout& layout = matrix.slabs.front().layouts[detail::Bands{}];
  ASSERT_EQ(layout.block_count, 1);
  ASSERT_EQ(layout.blocks[0].diagonals(), 2);
  EXPECT_EQ(layout.diagonals[0].offset, -1);
  EXPECT_EQ(layout.diagonals[0].bitmap, 0b010U);
  EXPECT_EQ(layout.diagonals[1].offset, 0);
  EXPECT_EQ(layout.diagonals[1].bitmap, 0b111U);
}

TEST(SegmentLayout, OnlyBlocksThatNeedItAreWide) {
  const auto a = pattern(3, 500'000, [](std::int64_t row) {
    Indices columns = run(300'000, segment_entries - 1);
    columns.push_back(300'000 + detail::narrow_column_span - (row == 1 ? 0 : 1));
    return columns;
  });
  const auto matrix = build(a, Blocks::segment);
  ASSERT_EQ(matrix.slabs.front().layouts[detail::Segments{}].block_count, 3);
  for (int block = 0; block < 3; ++block) {
    EXPECT_EQ(matrix.slabs.front().layouts[detail::Segments{}].blocks[block].has(
                  detail::SegmentBlock::wide),
              block == 1)
        << block;
  }
}

TEST(Layouts, IndexBytesOfAnEntryAreWellBelowCsrs) {
  const auto index_bytes = [](const Csr<double>& a, Blocks kind) {
    const auto bytes = static_cast<double>(build(a, kind).plan.bytes);
    return bytes / static_cast<double>(a.entries()) - sizeof(double);
  };
  EXPECT_LT(index_bytes(dense(4096, 64), Blocks::tile), 0.3);
  EXPECT_LT(index_bytes(banded(4096, 5000, {0, 1, 2, 70, 900}), Blocks::band), 0.4);
  EXPECT_LT(index_bytes(scattered(8192, 60'000, 16, 1), Blocks::segment), 2.6);
}

TEST(Layouts, LongRowsAreSplitAndOnlySegmentedOnesNeedScratch) {
  for (const Blocks kind : {Blocks::tile, Blocks::band, Blocks::segment}) {
    // This also holds block_width() to the truth, on which the boundary cases depend.
    const auto whole = build(dense(1, block_width(kind)), kind);
    EXPECT_EQ(whole.plan.blocks, 1);
    EXPECT_EQ(whole.scratch.slots, 0);
    const auto long_row = dense(1, 2 * block_width(kind) + 1);
    EXPECT_EQ(build(long_row, kind).plan.blocks, 3);
    EXPECT_EQ(build(long_row, kind).scratch.slots, 3);
    EXPECT_EQ(build(long_row, kind, Accumulate::atomic).scratch.slots, 0);
  }
}

TEST(JoinTrees, EveryLeafReachesOneRootThroughJoinsThatFit) {
  constexpr std::int64_t width = fan_in(Blocks::band);
  for (const std::int64_t blocks : around({3, width, width * width, width * width * width})) {
    constexpr std::int32_t first = 5;
    std::vector<detail::Join> joins(first + detail::tree_slots(blocks, band_rows));
    detail::write_tree(joins.data(), first, blocks, band_rows, 0);
    // The number of blocks summed in each slot. Parents come after their children.
    Indices counts(joins.size());
    std::fill_n(counts.begin() + first, blocks, 1);
    std::int64_t at_root = 0;
    for (std::int32_t slot = first; slot < std::ssize(joins); ++slot) {
      const detail::Join& join = joins[slot];
      ASSERT_LE(join.slots, width);
      ASSERT_TRUE(slot >= join.first_slot && slot < join.first_slot + join.slots);
      ASSERT_GT(counts[slot], 0) << "nobody would ever fill slot " << slot;
      (join.parent_slot == no_slot ? at_root : counts.at(join.parent_slot)) += counts[slot];
    }
    EXPECT_EQ(at_root, blocks);
  }
}

}  // namespace
}  // namespace bitspmv::test
