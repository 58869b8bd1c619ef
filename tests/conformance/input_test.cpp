// Promise 8: input in any order, with duplicates, from either base and of any index type.
#include <algorithm>
#include <cstdint>
#include <random>

#include "tests/support/geometry.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

Csr<double> shuffled_within_rows(Csr<double> a) {
  std::mt19937 random(1);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const std::int64_t first = a.offsets[row];
    for (std::int64_t k = first + 1; k < a.offsets[row + 1]; ++k) {
      const auto other = first + static_cast<std::int64_t>(random()) % (k - first + 1);
      std::swap(a.columns[k], a.columns[other]);
      std::swap(a.values[k], a.values[other]);
    }
  }
  return a;
}

using UntidyInput = VariantTest;

TEST_P(UntidyInput, Unsorted) {
  EXPECT_TRUE(multiplies_correctly(shuffled_within_rows(assorted()), GetParam()));
}

TEST_P(UntidyInput, DuplicatesAreMerged) {
  const auto sorted = pattern(
      40, 30, [](std::int64_t row) { return Indices{row % 9, row % 9, 10 + row % 7, 29, 29, 29}; });
  for (const auto& a : {sorted, shuffled_within_rows(sorted)}) {
    EXPECT_EQ(Subject::build(a, GetParam())->entries(), 3 * a.rows);
    EXPECT_TRUE(multiplies_correctly(a, GetParam()));
  }
}

TEST_P(UntidyInput, DuplicatesAreSummedInInputOrder) {
  // Column 0 gets huge, fifty ones, −huge, 3. In that order the ones are absorbed, and in almost
  // any other they are not. The row is long, since short ranges stay in order in any sort.
  constexpr double huge = 0x1p70;
  Vector first_column(53, 1);
  first_column.front() = huge;
  first_column[51] = -huge;
  first_column.back() = 3;
  Csr<double> a{.rows = 1, .cols = 100};
  for (std::size_t k = 0; k < first_column.size(); ++k) {
    a.columns.insert(a.columns.end(), {static_cast<std::int32_t>(99 - k), 0});
    a.values.insert(a.values.end(), {0, first_column[k]});
  }
  a.offsets.push_back(a.entries());
  EXPECT_EQ(Subject::build(a, GetParam())->multiply({Vector(a.cols, 1), {nan}}), Vector{3});
}

BITSPMV_RUN_IN_VARIANTS(UntidyInput);

TEST(LateUntidyInput, IsFoundInTheLastRowOfTheLastPanel) {
  constexpr std::int64_t rows = 2 * panel_rows + 7;
  const auto a = pattern(rows, 9, [](std::int64_t row) {
    return row + 1 < rows ? Indices{row % 9} : Indices{5, 2, 5};
  });
  const auto subject = Subject::build(a, Variant{.threads = 3});
  EXPECT_EQ(subject->entries(), rows + 1);
  EXPECT_TRUE(subject->is_exact(integer_operands(a)));
}

template <class T, class Index, class Offset>
std::vector<T> multiply_small_matrix(int base) {
  std::vector<Offset> offsets{0, 2, 2, 5};
  std::vector<Index> columns{3, 0, 1, 2, 1};
  for (Offset& offset : offsets) offset += base;
  for (Index& column : columns) column += base;
  const std::vector<T> values{1, 2, 3, 4, 5};
  const Matrix<T> a(CsrView<T, Index, Offset>{3, 4, offsets, columns, values, base},
                    {.device = device()});
  GuardedVector<T> x(std::vector<T>{1, 10, 100, 1000});
  GuardedVector<T> y(std::vector<T>(3, -1));
  a.multiply(x.span(), y.span());
  return y.read();
}

template <class T, class Index, class... Offsets>
void expect_offset_types_work() {
  for (const int base : {0, 1}) {
    for (const auto& y : {multiply_small_matrix<T, Index, Offsets>(base)...}) {
      EXPECT_EQ(y, (std::vector<T>{1002, 0, 480})) << "base " << base;
    }
  }
}

template <class T, class... Types>
void expect_all_pairs_work() {
  (expect_offset_types_work<T, Types, Types...>(), ...);
}

TEST(IndexTypes, EveryPairFromEitherBase) {
  expect_all_pairs_work<double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>();
  expect_all_pairs_work<float, int, long long>();
}

}  // namespace
}  // namespace bitspmv::test
