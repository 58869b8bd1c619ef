#include "bench/baselines/formats.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "bench/cases/case.hpp"
#include "matrices/generators.hpp"

namespace bitspmv::bench {
namespace {

using Indices = std::vector<std::int32_t>;
using Values = std::vector<double>;

/// A matrix whose values count up from 1, in the baselines' form.
struct Numbered {
  explicit Numbered(Csr<double> pattern) : csr(std::move(pattern)) {
    csr.values.resize(csr.columns.size());
    std::iota(csr.values.begin(), csr.values.end(), 1);
    offsets = narrow_offsets(csr);
  }
  NarrowCsr<double> view() const { return {csr.rows, csr.cols, offsets, csr.columns, csr.values}; }

  Csr<double> csr;
  Indices offsets;
};

TEST(SlicedEll, PadsEachSliceToItsLongestRow) {
  // 32 rows of one entry, then a last slice of two rows, with 2 entries and none.
  Csr<double> pattern{.rows = 34, .cols = 40, .offsets = std::vector<std::int64_t>(35, 34)};
  std::iota(pattern.offsets.begin(), pattern.offsets.begin() + 33, 0);
  pattern.columns.resize(34);
  std::iota(pattern.columns.begin(), pattern.columns.end(), 5);
  EXPECT_FALSE(to_sliced_ell(Numbered(pattern).view())) << "96 cells for 34 entries is too many";

  // With 7 rows in the last slice, 5 of them of one entry, 96 cells hold 39 entries.
  pattern.rows = 39;
  for (int extra = 0; extra < 5; ++extra) {
    pattern.offsets.push_back(35 + extra);
    pattern.columns.push_back(extra);
  }
  const auto ell = to_sliced_ell(Numbered(pattern).view());
  ASSERT_TRUE(ell);
  Indices columns(96, -1);
  Values values(96, 0);
  std::iota(columns.begin(), columns.begin() + 33, 5);
  std::iota(values.begin(), values.begin() + 33, 1);
  std::iota(columns.begin() + 34, columns.begin() + 39, 0);
  std::iota(values.begin() + 34, values.begin() + 39, 35);
  columns[64] = 38;
  values[64] = 34;
  EXPECT_EQ(ell->offsets, (Indices{0, 32, 96}));
  EXPECT_EQ(ell->columns, columns);
  EXPECT_EQ(ell->values, values);
}

TEST(Bsr, HoldsEachBlockInEitherOrder) {
  const Numbered a({.rows = 6,
                    .cols = 6,
                    .offsets = {0, 4, 8, 8, 8, 10, 12},
                    .columns = {0, 1, 4, 5, 0, 1, 4, 5, 2, 3, 2, 3}});
  ASSERT_EQ(exact_block_side(a.view()), 2);
  const SparseArrays<double> by_rows = to_bsr(a.view(), 2, BlockOrder::row_major);
  EXPECT_EQ(by_rows.offsets, (Indices{0, 2, 2, 3}));
  EXPECT_EQ(by_rows.columns, (Indices{0, 2, 1}));
  EXPECT_EQ(by_rows.values, (Values{1, 2, 5, 6, 3, 4, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(to_bsr(a.view(), 2, BlockOrder::column_major).values,
            (Values{1, 5, 2, 6, 3, 7, 4, 8, 9, 11, 10, 12}));
}

TEST(Bsr, NeedsFullAlignedBlocks) {
  const auto side_of = [](const Indices& columns) {
    const Numbered a({.rows = 2, .cols = 4, .offsets = {0, 2, 4}, .columns = columns});
    return exact_block_side(a.view());
  };
  EXPECT_EQ(side_of({2, 3, 2, 3}), 2);
  EXPECT_FALSE(side_of({1, 2, 1, 2}));
  EXPECT_FALSE(side_of({0, 3, 0, 3}));
  EXPECT_FALSE(side_of({0, 1, 2, 3}));
  EXPECT_EQ(exact_block_side(Numbered(generators::generate("hex3:4")).view()), 3);
  EXPECT_FALSE(exact_block_side(Numbered(generators::generate("grid27:4")).view()));
}

TEST(DerivedCase, RepeatsARectangleAlongTheDiagonal) {
  const Csr<double> repeated = repeat_along_diagonal({2, 3, {0, 0, 2}, {0, 2}, {5, 7}}, 3);
  EXPECT_EQ(repeated.rows, 6);
  EXPECT_EQ(repeated.cols, 9);
  EXPECT_EQ(repeated.offsets, (std::vector<std::int64_t>{0, 0, 2, 2, 4, 4, 6}));
  EXPECT_EQ(repeated.columns, (Indices{0, 2, 3, 5, 6, 8}));
  EXPECT_EQ(repeated.values, (Values{5, 7, 5, 7, 5, 7}));
}

}  // namespace
}  // namespace bitspmv::bench
