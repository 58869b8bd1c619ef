#include "matrices/generators.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>

#include "bitspmv/error.hpp"
#include "bitspmv/matrix_market.hpp"

namespace bitspmv::generators {
namespace {

using Cells = std::map<std::pair<std::int64_t, std::int64_t>, double>;

Cells cells_of(const Csr<double>& a) {
  Cells cells;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      cells[{row, a.columns[k]}] = a.values[k];
    }
  }
  return cells;
}

std::vector<std::int64_t> row_lengths(const Csr<double>& a) {
  std::vector<std::int64_t> lengths(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row)
    lengths[row] = a.offsets[row + 1] - a.offsets[row];
  return lengths;
}

/// From the definition: it asks of each pair of unknowns how far apart their nodes are.
Cells laplacian_by_pairs(int side, int dimensions, int most_axes, int unknowns, double diagonal) {
  const int size = side * side * (dimensions == 3 ? side : 1) * unknowns;
  Cells cells;
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      int axes = 0;
      int furthest = 0;
      for (int i = row / unknowns, j = column / unknowns; i + j > 0; i /= side, j /= side) {
        axes += i % side != j % side ? 1 : 0;
        furthest = std::max(furthest, std::abs(i % side - j % side));
      }
      if (furthest <= 1 && axes <= most_axes) cells[{row, column}] = row == column ? diagonal : -1;
    }
  }
  return cells;
}

std::uint64_t fingerprint(const Csr<double>& a) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t word) { hash = (std::rotl(hash, 7) ^ word) * 1099511628211U; };
  for (const auto& [cell, value] : cells_of(a)) {
    add(cell.first);
    add(cell.second);
    add(std::bit_cast<std::uint64_t>(value));
  }
  return hash;
}

TEST(Generators, LaplaciansMatchTheirDefinition) {
  for (const int side : {1, 2, 5}) {
    const std::string size = std::to_string(side);
    EXPECT_EQ(cells_of(generate("grid5:" + size)), laplacian_by_pairs(side, 2, 1, 1, 4));
    EXPECT_EQ(cells_of(generate("grid7:" + size)), laplacian_by_pairs(side, 3, 1, 1, 6));
    EXPECT_EQ(cells_of(generate("grid27:" + size)), laplacian_by_pairs(side, 3, 3, 1, 26));
    EXPECT_EQ(cells_of(generate("hex3:" + size)), laplacian_by_pairs(side, 3, 3, 3, 80));
  }
}

TEST(Generators, RowsAreSortedWithoutDuplicatesAndInsideTheMatrix) {
  for (const char* spec : {"grid5:9", "grid7:6", "grid27:5", "hex3:4", "holes7:1", "holes7:14",
                           "rmat:1", "rmat:10", "wide:1", "wide:999"}) {
    const Csr<double> a = generate(spec);
    std::vector<std::int32_t> sorted;
    for (const auto& [cell, value] : cells_of(a)) {
      ASSERT_TRUE(cell.second >= 0 && cell.second < a.cols) << spec;
      sorted.push_back(static_cast<std::int32_t>(cell.second));
    }
    EXPECT_EQ(a.columns, sorted) << spec;
  }
}

TEST(Generators, HolesLeaveASymmetricStencilOnManyDiagonals) {
  const Csr<double> a = generate("holes7:24");
  const double ball = 24 * 24 * 24 * 3.14159 / 6;
  EXPECT_GT(a.rows, 0.7 * ball);
  EXPECT_LT(a.rows, 0.95 * ball);
  const Cells cells = cells_of(a);
  std::set<std::int64_t> diagonals;
  for (const auto& [cell, value] : cells) {
    ASSERT_EQ(value, cell.first == cell.second ? 6 : -1);
    ASSERT_TRUE(cells.contains({cell.second, cell.first}));
    diagonals.insert(cell.second - cell.first);
  }
  EXPECT_GT(diagonals.size(), 100U);
}

TEST(Generators, RmatHasHubsAndEmptyRowsUnderShuffledLabels) {
  const Csr<double> a = generate("rmat:12");
  const std::vector<std::int64_t> lengths = row_lengths(a);
  const auto hub = std::max_element(lengths.begin(), lengths.end());
  EXPECT_EQ(a.rows, 4096);
  EXPECT_GT(a.entries(), 12 * a.rows);
  EXPECT_LT(a.entries(), 16 * a.rows);
  EXPECT_GT(*hub, 500);
  EXPECT_NE(hub, lengths.begin());
  EXPECT_GT(std::count(lengths.begin(), lengths.end(), 0), 500);
}

TEST(Generators, WideRowsAreLongAndUneven) {
  const Csr<double> a = generate("wide:90000");
  const std::vector<std::int64_t> lengths = row_lengths(a);
  EXPECT_EQ(std::pair(a.rows, a.cols), (std::pair<std::int64_t, std::int64_t>(40, 90000)));
  EXPECT_NEAR(*std::min_element(lengths.begin(), lengths.end()), 10000, 500);
  EXPECT_NEAR(*std::max_element(lengths.begin(), lengths.end()), 45000, 750);
}

TEST(Generators, RandomValuesAreDistinctAndFillTheInterval) {
  const Csr<double> a = generate("grid27:10,random");
  const std::set<double> values(a.values.begin(), a.values.end());
  EXPECT_EQ(a.columns, generate("grid27:10").columns);
  EXPECT_EQ(values.size(), a.values.size());
  EXPECT_TRUE(*values.begin() > -1 && *values.begin() < -0.999);
  EXPECT_TRUE(*values.rbegin() < 1 && *values.rbegin() > 0.999);
  EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / a.entries(), 0, 0.02);
}

TEST(Generators, SeedChangesPatternsAndValues) {
  for (const std::string spec : {"holes7:20", "rmat:8", "wide:100", "grid5:4,random"}) {
    EXPECT_EQ(cells_of(generate(spec)), cells_of(generate(spec + ",seed=1"))) << spec;
    EXPECT_NE(cells_of(generate(spec)), cells_of(generate(spec + ",seed=2"))) << spec;
  }
}

// Published figures name their matrices by spec, so a spec's bits must never change.
TEST(Generators, BitsAreFixed) {
  EXPECT_EQ(fingerprint(generate("holes7:20,random,seed=7")), 15103532555459549095U);
  EXPECT_EQ(fingerprint(generate("rmat:11,random")), 7769976421344470850U);
  EXPECT_EQ(fingerprint(generate("wide:500,seed=3")), 14210378473795357582U);
}

TEST(Generators, SamplesAreWhatTheirSpecsGive) {
  for (std::string name :
       {"grid5:56", "hex3:5", "holes7:18", "rmat:11", "wide:3000", "grid27:7,random"}) {
    const Cells generated = cells_of(generate(name));
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == ':' || c == ','; }, '-');
    EXPECT_EQ(cells_of(read_matrix_market<double>(BITSPMV_SAMPLES "/" + name + ".mtx")), generated)
        << name;
  }
}

TEST(Generators, BadSpecsSayWhy) {
  const std::pair<std::string, std::string> refusals[] = {
      {"", "one of grid5"},
      {"grid9:4", "one of grid5"},
      {"grid5", "NAME:N"},
      {"grid5:", "the size must be a whole number"},
      {"grid5:-3", "not '-3'"},
      {"grid5:4x4", "not '4x4'"},
      {"grid5:0", "at least 1"},
      {"grid5:4,", "unknown option ''"},
      {"grid5:4,noisy", "unknown option 'noisy'"},
      {"grid5:4,seed=99999999999999999999", "the seed must be"},
      {"grid7:1291", "below 2^31"},
      {"hex3:18446744073709551615", "below 2^31"},
      {"rmat:31", "below 2^31"},
      {"wide:2147483648", "below 2^31"}};
  for (const auto& [spec, cause] : refusals) {
    try {
      ADD_FAILURE() << spec << " gave " << generate(spec).rows << " rows";
    } catch (const Error& error) {
      const std::string message = error.what();
      EXPECT_TRUE(message.starts_with(spec + ": ")) << message;
      EXPECT_NE(message.find(cause), std::string::npos) << message;
    }
  }
}

TEST(Generators, SpecsAreToldFromFileNames) {
  EXPECT_TRUE(is_spec("grid5:10"));
  EXPECT_TRUE(is_spec("rmat:nonsense"));
  for (const char* name : {"", "grid5", "grid5.mtx", "./grid5:10", "c:a.mtx"}) {
    EXPECT_FALSE(is_spec(name)) << name;
  }
}

}  // namespace
}  // namespace bitspmv::generators
