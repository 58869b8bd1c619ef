// Which matrices get a column cache, and what goes into it. Planning for a GPU needs none.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>

#include "tests/support/built_on_host.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

constexpr detail::CacheRoom room{.ranges = 2, .columns = 4000};
constexpr std::int64_t spacing = 100;

detail::BlockedMatrix built(const Csr<double>& a) {
  return built_on_host(
      a, {.device = Device::cuda, .blocks = Blocks::segment, .expected_products = 1'000'000}, {},
      {room});
}

bool has_cache(const Csr<double>& a) {
  return built(a).slabs.front().layouts[detail::Segments{}].cache.columns != nullptr;
}

/// Each row has one of 3000 popular columns, which are multiples of `spacing`, and one of its own.
Csr<double> half_popular(std::int64_t rows) {
  return pattern(rows, 2'000'000, [](std::int64_t row) {
    return Indices{row * 7919 % 3000 * spacing, 400'001 + 8 * row};
  });
}

TEST(ColumnCache, HoldsTheColumnsThatAScatteredMatrixReuses) {
  const auto matrix = built(half_popular(60'000));
  const detail::ColumnCache& cache = matrix.slabs.front().layouts[detail::Segments{}].cache;
  ASSERT_EQ(cache.size, 3000);
  for (int range = 0; range < room.ranges; ++range) {
    const std::span columns(cache.columns + std::int64_t{range} * cache.size, cache.size);
    EXPECT_TRUE(std::ranges::equal(columns, run(0, cache.size, spacing)));
  }
}

TEST(ColumnCache, IsLeftOutOfASmallMatrix) { EXPECT_FALSE(has_cache(half_popular(6000))); }

TEST(ColumnCache, IsLeftOutWhereNeighbouringRowsShareX) {
  EXPECT_FALSE(has_cache(banded(60'000, 60'000, {-300, 0, 1, 300})));
}

TEST(ColumnCache, IsLeftOutWhereNoColumnIsReused) {
  EXPECT_FALSE(
      has_cache(pattern(120'000, 1'000'000, [](std::int64_t row) { return Indices{8 * row}; })));
}

/// 2²² entries over 2¹⁹ columns. Seven in eight are drawn from every `spread`-th column.
Csr<double> shuffled_graph(std::int64_t spread) {
  constexpr std::int64_t cols = 1 << 19;
  std::mt19937 random(1);
  Csr<double> a{.rows = cols, .cols = cols};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t part = 0; part < 8; ++part) {
      const std::int64_t step = part == row % 8 ? 1 : spread;
      a.columns.push_back(static_cast<int>(part * cols / 8 + random() % (cols / 8) / step * step));
    }
    a.offsets.push_back(std::ssize(a.columns));
  }
  a.values.assign(a.columns.size(), 1);
  return a;
}

TEST(CpuColumnCache, PacksTheMostUsedColumnsOfAShuffledGraphFirst) {
  const auto matrix = built_on_host(shuffled_graph(16), {.blocks = Blocks::segment});
  const detail::ColumnCache& cache = matrix.slabs.front().layouts[detail::Segments{}].cache;
  ASSERT_GT(cache.size, 1 << 15);
  EXPECT_TRUE(
      std::all_of(cache.columns, cache.columns + (1 << 15), [](int c) { return c % 16 == 0; }));
}

TEST(CpuColumnCache, IsLeftOutWhereNoColumnIsPopular) {
  EXPECT_EQ(built_on_host(shuffled_graph(1), {.blocks = Blocks::segment})
                .slabs.front()
                .layouts[detail::Segments{}]
                .cache.columns,
            nullptr);
}

TEST(CpuPrefetches, AreForLargeMatricesWithFewEntriesForEachColumn) {
  const auto prefetches = [](std::int64_t rows, const Indices& diagonals) {
    return built_on_host(banded(rows, rows, diagonals), {.blocks = Blocks::segment})
        .slabs.front()
        .layouts[detail::Segments{}]
        .prefetches_x;
  };
  EXPECT_TRUE(prefetches(800'000, {-700, 0, 5}));
  EXPECT_FALSE(prefetches(8000, {-700, 0, 5}));
  EXPECT_FALSE(prefetches(300'000, run(0, 8)));
}

}  // namespace
}  // namespace bitspmv::test
