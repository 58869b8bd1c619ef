// Promise 1 on every shape that a layout treats in its own way, and promise 3's empty shapes.
#include <utility>

#include "tests/support/geometry.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

using Shapes = VariantTest;
using Size = std::pair<std::int64_t, std::int64_t>;

TEST_P(Shapes, WithoutEntries) {
  for (const auto& [rows, cols] : {Size{0, 0}, {0, 5}, {5, 0}, {7, 9}, {257, 3}}) {
    EXPECT_TRUE(multiplies_correctly(banded(rows, cols, {}), GetParam()));
  }
}

TEST_P(Shapes, OneEntryInEachCorner) {
  for (const Size& corner : {Size{0, 0}, {0, 36}, {34, 0}, {34, 36}}) {
    const auto a = pattern(35, 37, [&](std::int64_t row) {
      return row == corner.first ? Indices{corner.second} : Indices{};
    });
    EXPECT_TRUE(multiplies_correctly(a, GetParam())) << corner.first << ", " << corner.second;
  }
}

TEST_P(Shapes, Dense) {
  for (const auto& [rows, cols] :
       {Size{1, 1}, {8, 8}, {9, 7}, {1, 300}, {300, 1}, {32, 32}, {41, 67}}) {
    EXPECT_TRUE(multiplies_correctly(dense(rows, cols), GetParam()));
  }
}

TEST_P(Shapes, EachCellOfATile) {
  // Tile t holds cell t, and a cell in its first column that pins it in place.
  const auto a = pattern(tile_side, 64 * 8, [](std::int64_t row) {
    Indices columns = run(row * 64, 8, 9);
    const Indices pins = run((row + 1) % 8 * 64, 8, 8);
    columns.insert(columns.end(), pins.begin(), pins.end());
    return columns;
  });
  EXPECT_TRUE(multiplies_correctly(a, GetParam()));
}

TEST_P(Shapes, DiagonalsThatLeaveTheMatrix) {
  EXPECT_TRUE(multiplies_correctly(banded(100, 45, {-99, -70, -33, -1, 0, 2, 44}), GetParam()));
  EXPECT_TRUE(multiplies_correctly(banded(45, 100, {-44, -2, 0, 1, 33, 70, 99}), GetParam()));
}

TEST_P(Shapes, EmptyRowsBeforeBetweenAndAfterEntries) {
  for (const std::int64_t gap : around({segment_rows})) {
    Indices lengths(gap);
    lengths.insert(lengths.end(), {3, 0, 300});
    lengths.resize(lengths.size() + gap);
    lengths.push_back(1);
    lengths.resize(lengths.size() + gap % 7);
    EXPECT_TRUE(multiplies_correctly(rows_of_lengths(lengths), GetParam())) << "gap " << gap;
  }
}

TEST_P(Shapes, EmptyPanelBetweenTwoEntries) {
  Indices lengths(2 * panel_rows + 1);
  lengths.front() = lengths.back() = 1;
  const auto a = rows_of_lengths(lengths);
  EXPECT_TRUE(Subject::build(a, GetParam())->is_exact(integer_operands(a, 2, -3)));
}

TEST_P(Shapes, ColumnSpansAroundSixteenBits) {
  for (const std::int64_t span : around({detail::narrow_column_span})) {
    const auto a = pattern(3, span + 20, [&](std::int64_t row) {
      return row == 1 ? Indices{11, 11 + span} : Indices{12 + span / 2, 10 + span};
    });
    EXPECT_TRUE(multiplies_correctly(a, GetParam()));
  }
}

TEST_P(Shapes, NarrowAndWideBlocksAlternate) {
  const auto a = pattern(6, 200'000, [](std::int64_t row) {
    return row % 2 == 0 ? run(row * 30'000, segment_entries) : run(row, segment_entries, 701);
  });
  EXPECT_TRUE(multiplies_correctly(a, GetParam()));
}

TEST_P(Shapes, Assorted) { EXPECT_TRUE(multiplies_correctly(assorted(), GetParam())); }

TEST_P(Shapes, Random) {
  for (unsigned seed = 0; seed < scaled(16, 4); ++seed) {
    const std::int64_t longest_row = std::int64_t{2} << (seed % 4 * 3);
    const std::int64_t rows = scaled(6000, 500) / longest_row + seed + 2;
    const std::int64_t cols = longest_row + std::int64_t{37} * (seed + 1) * (seed + 1);
    EXPECT_TRUE(multiplies_correctly(scattered(rows, cols, longest_row, seed), GetParam()));
  }
}

TEST_P(Shapes, PlanAccountsForEveryRowAndEntry) {
  const auto a = scattered(3 * panel_rows + 5, 900, 6, 1);
  const auto subject = Subject::build(a, GetParam().uncompressed());
  std::int64_t next_row = 0;
  Blocks last_kind = Blocks::automatic;
  for (const RowRange& range : subject->plan().ranges) {
    ASSERT_EQ(range.first_row, next_row);
    next_row += range.rows;
    EXPECT_EQ(range.entries, a.offsets.at(next_row) - a.offsets.at(range.first_row));
    EXPECT_NE(range.kind, Blocks::automatic);
    EXPECT_NE(range.kind, std::exchange(last_kind, range.kind));
    EXPECT_TRUE(GetParam().blocks == Blocks::automatic || GetParam().blocks == range.kind);
  }
  EXPECT_EQ(next_row, a.rows);
  EXPECT_EQ(subject->entries(), a.entries());
  EXPECT_GT(subject->plan().blocks, 0);
  EXPECT_GT(subject->plan().bytes, a.entries() * (GetParam().precision == Precision::f32 ? 4 : 8));
}

BITSPMV_RUN_IN_VARIANTS(Shapes);

}  // namespace
}  // namespace bitspmv::test
