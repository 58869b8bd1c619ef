// What a matrix stores after the optional steps: it comes back bit for bit, and takes new values.
#include <algorithm>
#include <cmath>

#include "tests/support/geometry.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/steps.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

double& value_at(Csr<double>& a, std::int64_t row, std::int32_t column) {
  const auto first = a.columns.begin() + a.offsets[row];
  const auto found = std::find(first, a.columns.begin() + a.offsets[row + 1], column);
  EXPECT_EQ(*found, column);
  return a.values[found - a.columns.begin()];
}

testing::AssertionResult holds(const Matrix<double>& matrix, const Csr<double>& a) {
  const Csr<double> stored = matrix.to_csr();
  return testing::AssertionResult(stored.offsets == a.offsets && stored.columns == a.columns &&
                                  same_bits(stored.values, a.values));
}

Csr<double> lower_half(const Csr<double>& a) {
  Csr<double> lower{.rows = a.rows, .cols = a.cols};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1] && a.columns[k] <= row; ++k) {
      lower.columns.push_back(a.columns[k]);
      lower.values.push_back(a.values[k]);
    }
    lower.offsets.push_back(lower.entries());
  }
  return lower;
}

class StoredSteps : public VariantTest {
 protected:
  static Matrix<double> updatable(const auto& view) {
    BuildOptions options = GetParam().options();
    options.updatable = true;
    return matrix_of<double>(view, options, GetParam().imposed);
  }

  Csr<double> a = real_parts(small_mesh(GetParam()));
};

TEST_P(StoredSteps, NearlySymmetricValuesComeBackBitForBit) {
  const std::int64_t all_mirrored = GetParam().build<double>(a.view()).plan().mirrored_entries;
  value_at(a, 121, 120) = std::nextafter(value_at(a, 120, 121), inf);
  value_at(a, 240, 239) = 0.0;
  value_at(a, 239, 240) = -0.0;
  const Matrix<double> matrix = GetParam().build<double>(a.view());
  EXPECT_TRUE(has_steps(matrix.plan(), GetParam()));
  EXPECT_TRUE(all_mirrored == 0 || matrix.plan().mirrored_entries < all_mirrored);
  EXPECT_TRUE(holds(matrix, a));
  const Vector diagonal = matrix.diagonal();
  for (const std::int32_t row : {0, 50, 200, 330}) EXPECT_EQ(diagonal[row], value_at(a, row, row));
  EXPECT_EQ(diagonal[72], 0);
}

TEST_P(StoredSteps, ValuesThatWereSymmetricMayBecomeAnything) {
  Matrix<double> matrix = updatable(a.view());
  EXPECT_EQ(matrix.plan().mirrored_entries, 0);
  a = with_real_values(a);
  matrix.update_values(a.values);
  EXPECT_TRUE(holds(matrix, a));
}

TEST_P(StoredSteps, TriangleStaysMirroredThroughUpdates) {
  const Csr<double> lower = lower_half(a);
  auto view = lower.view();
  view.symmetry = Symmetry::symmetric;
  Matrix<double> matrix = updatable(view);
  EXPECT_EQ(matrix.plan().mirrored_entries > 0, GetParam().imposed.mirroring.has_value());
  a = real_parts(with_symmetric_reals(small_mesh(GetParam())));
  matrix.update_values(lower_half(a).values);
  EXPECT_TRUE(holds(matrix, a));
}

std::vector<Variant> steps_in_doubles() {
  std::vector<Variant> all = step_variants();
  std::erase_if(all,
                [](const Variant& v) { return v.is_complex || v.precision == Precision::f32; });
  return all;
}

INSTANTIATE_TEST_SUITE_P(, StoredSteps, testing::ValuesIn(steps_in_doubles()),
                         testing::PrintToStringParamName());

TEST(MirroredKinds, ReadOnlyTheirOwnKind) {
  using detail::id_of;
  const detail::KindId nodes = id_of(detail::Nodes{});
  const detail::KindId bands = id_of(detail::Bands{});
  const Variant variant{
      .imposed = {.panel_kinds = {nodes, bands, id_of(detail::Segments{}), nodes, bands},
                  .mirroring = true}};
  const std::int64_t rows = 4 * panel_rows + 100;
  const auto is_kept = [](std::int64_t i) { return (i + 40) % panel_rows < 80; };
  const Csr<double> bare = pattern(rows, rows, [&](std::int64_t row) {
    Indices columns;
    for (const std::int64_t distance :
         Indices{-3 * panel_rows, -20, -3, 0, 3, 20, 3 * panel_rows}) {
      if (is_kept(row) && is_kept(row + distance)) columns.push_back(row + distance);
    }
    return columns;
  });
  const Csr<double> a = real_parts(with_symmetric_reals(with_imaginary_integers(bare)));
  const auto subject = Subject::build(a, variant);
  EXPECT_GT(subject->plan().mirrored_entries, a.entries() / 8);
  EXPECT_TRUE(subject->is_within_bound(real_operands(a)));
  EXPECT_TRUE(holds(variant.build<double>(a.view()), a));
}

TEST(LocalTables, HoldAnyNumberOfDistinctValuesInAGroup) {
  const Variant variant{.blocks = Blocks::segment, .imposed = {.local_tables = true}};
  Csr<double> a = with_real_values(dense(40, 250));
  // Few values, then one more than a table holds, and then all different.
  for (std::size_t k = 0; k < 7000; ++k) a.values[k] = a.values[9000 + k % (k < 4000 ? 5 : 257)];
  const Matrix<double> matrix = variant.build<double>(a.view());
  EXPECT_TRUE(matrix.plan().has_local_tables);
  EXPECT_EQ(matrix.plan().values, ValueStorage::table);
  EXPECT_TRUE(holds(matrix, a));
  EXPECT_TRUE(Subject::build(a, variant)->is_within_bound(real_operands(a)));

  a.values[5000] = inf;
  const Matrix<double> with_inf = variant.build<double>(a.view());
  EXPECT_EQ(with_inf.plan().values, ValueStorage::full);
  EXPECT_TRUE(holds(with_inf, a));
}

using SortedUpdates = VariantTest;

TEST_P(SortedUpdates, NeedNoMap) {
  Csr<double> a = assorted();
  BuildOptions options = GetParam().options();
  options.updatable = true;
  Matrix<double> matrix = matrix_of<double>(a.view(), options, GetParam().imposed);
  EXPECT_EQ(detail::MatrixAccess::state(matrix).forward.blocks.updates.sources.map.data, nullptr);
  a = with_real_values(a);
  matrix.update_values(a.values);
  EXPECT_TRUE(holds(matrix, a));
}

BITSPMV_RUN_IN_EACH_KIND(SortedUpdates);

}  // namespace
}  // namespace bitspmv::test
