// Promise 7 for building: a bad matrix or option throws, and the message names the cause.
#include <cstdint>
#include <limits>
#include <vector>

#include "bitspmv/bitspmv.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

/// A valid 2×3 matrix, for a test to damage.
template <class Index = int>
struct Input {
  std::int64_t rows = 2;
  std::int64_t cols = 3;
  std::vector<Index> offsets{0, 1, 3};
  std::vector<Index> columns{2, 0, 1};
  Vector values{1, 2, 3};
  int base = 0;
  BuildOptions options{.device = device()};

  void operator()() const {
    const Matrix<double> a(CsrView<double, Index>{rows, cols, offsets, columns, values, base},
                           options);
  }
};

constexpr std::int64_t two_to_31 = std::int64_t{1} << 31;

TEST(BadInput, StartsFromAGoodOne) { EXPECT_NO_THROW(Input<>{}()); }

TEST(BadInput, Dimensions) {
  EXPECT_TRUE(throws("rows is -1", Input<>{.rows = -1}));
  EXPECT_TRUE(throws("cols is -1", Input<>{.cols = -1}));
  EXPECT_TRUE(throws("rows is 2147483648", Input<>{.rows = two_to_31}));
  EXPECT_TRUE(throws("cols is 2147483648", Input<>{.cols = two_to_31}));
}

TEST(BadInput, Base) {
  EXPECT_TRUE(throws("base is 2", Input<>{.base = 2}));
  EXPECT_TRUE(throws("base is -1", Input<>{.base = -1}));
}

TEST(BadInput, ArraySizes) {
  EXPECT_TRUE(throws("offsets has 0 elements", Input<>{.offsets = {}}));
  EXPECT_TRUE(throws("offsets has 2 elements, but 2 rows need 3", Input<>{.offsets = {0, 3}}));
  EXPECT_TRUE(throws("offsets has 4 elements", Input<>{.offsets = {0, 1, 3, 3}}));
  EXPECT_TRUE(throws("columns has 2 elements, but values has 3", Input<>{.columns = {2, 0}}));
  EXPECT_TRUE(throws("columns has 3 elements, but values has 1", Input<>{.values = {1}}));
  EXPECT_TRUE(throws("offsets has 0 elements", Input<>{.rows = 0, .offsets = {}}));
}

TEST(BadInput, Offsets) {
  EXPECT_TRUE(throws("offsets[0] is 1", Input<>{.offsets = {1, 1, 3}}));
  EXPECT_TRUE(throws("offsets[0] is 0", Input<>{.base = 1}));
  EXPECT_TRUE(throws("offsets[1] is -1", Input<>{.offsets = {0, -1, 3}}));
  EXPECT_TRUE(throws("offsets[2] is 3 after 900", Input<>{.offsets = {0, 900, 3}}));
  EXPECT_TRUE(throws("offsets ends at 2", Input<>{.offsets = {0, 1, 2}}));
  EXPECT_TRUE(throws("offsets ends at 4", Input<>{.offsets = {0, 1, 4}}));
}

TEST(BadInput, Columns) {
  EXPECT_TRUE(throws("columns[0] is 3 in row 0", Input<>{.columns = {3, 0, 1}}));
  EXPECT_TRUE(throws("columns[2] is -1 in row 1", Input<>{.columns = {2, 0, -1}}));
  EXPECT_TRUE(throws("columns[1] is 0 in row 2", Input<>{.offsets = {1, 2, 4}, .base = 1}));
  EXPECT_TRUE(throws("out of range for 0 columns", Input<>{.cols = 0}));
}

TEST(BadInput, IndicesThatWouldBeValidIfCutTo32Bits) {
  using Wide = Input<std::int64_t>;
  constexpr std::int64_t wrap = 2 * two_to_31;
  EXPECT_TRUE(throws("is 4294967297", Wide{.columns = {2, 0, wrap + 1}}));
  EXPECT_TRUE(throws("is -4294967295", Wide{.columns = {2, 0, 1 - wrap}}));
  EXPECT_TRUE(throws("ends at 4294967299", Wide{.offsets = {0, 1, wrap + 3}}));
}

TEST(BadInput, UnsignedIndicesAreReportedAsGiven) {
  EXPECT_TRUE(throws("is 4294967295", Input<std::uint32_t>{.columns = {2, 0, ~0U}}));
  EXPECT_TRUE(throws("is 18446744073709551615", Input<std::uint64_t>{.columns = {2, 0, ~0ULL}}));
}

TEST(BadInput, FirstOfSeveralIsReportedAtAnyThreadCount) {
  Csr<double> a = banded(8 * panel_rows, 8 * panel_rows, {0});
  for (std::size_t k = 3000; k < a.columns.size(); k += 100) a.columns[k] = -1;
  for (const int threads : {1, 5}) {
    EXPECT_TRUE(throws("columns[3000]", [&] { (void)Subject::build(a, {.threads = threads}); }));
  }
}

TEST(BadInput, Options) {
  const auto with = [](const BuildOptions& options) { return Input<>{.options = options}; };
  EXPECT_TRUE(throws("device has the unknown value 2", with({.device = Device{2}})));
  EXPECT_TRUE(throws("blocks has the unknown value 4", with({.blocks = Blocks{4}})));
  EXPECT_TRUE(throws("accumulate has the unknown value -1", with({.accumulate = Accumulate{-1}})));
  EXPECT_TRUE(throws("threads is -1", with({.threads = -1})));
  EXPECT_TRUE(throws("threads is 2147483647", with({.threads = std::numeric_limits<int>::max()})));
}

}  // namespace
}  // namespace bitspmv::test
