// Several kinds in one matrix. The planner mixes them only in large ones, so they are imposed here.
#include <algorithm>
#include <span>
#include <vector>

#include "format/planning/cost_model.hpp"
#include "tests/support/built_on_host.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

using enum Blocks;

class MixedKinds : public VariantTest {
 protected:
  /// The last panel is short. Each has shared rows at both its ends, next to another kind's.
  static Csr<double> panels(std::int64_t count) {
    const std::int64_t rows = (count - 1) * panel_rows + 43;
    return pattern(rows, rows + 300, [&](std::int64_t row) {
      const std::int64_t place = row % panel_rows;
      if (place == 0 || place == panel_rows - 1 || row == rows - 1) return run(row, 270);
      return run(row - 1, place < scaled(panel_rows, 50) ? row % 5 : 0);
    });
  }

  static std::vector<Blocks> kinds_in(const Plan& plan) {
    std::vector<Blocks> kinds;
    for (const RowRange& range : plan.ranges) {
      kinds.insert(kinds.end(), (range.rows + panel_rows - 1) / panel_rows, range.kind);
    }
    return kinds;
  }
};

TEST_P(MixedKinds, EachKindFollowsEachOther) {
  const std::vector kinds{band, segment, tile, segment, band, tile, band};
  const Variant mixed = GetParam().with_kinds(kinds);
  const Csr<double> a = panels(std::ssize(kinds));
  EXPECT_EQ(kinds_in(Subject::build(a, mixed)->plan()), kinds);
  EXPECT_TRUE(multiplies_correctly(a, mixed));
}

// On the CPU no thread waits for another to finish a kind, so each kind needs slots of its own.
TEST_P(MixedKinds, JoinTheirRowsAtTheSameTime) {
  const Variant mixed = GetParam().with_kinds({tile, band, segment});
  const Csr<double> a = pattern(3 * panel_rows, scaled(40'000, 300), [](std::int64_t row) {
    return run(0, row % panel_rows == 0 ? scaled(40'000, 300) : 0);
  });
  const auto subject = Subject::build(a, mixed.with_threads(3));
  for (unsigned seed = 0; seed < scaled(5, 1); ++seed) {
    EXPECT_TRUE(subject->is_exact(integer_operands(a, 1, 0, seed)));
  }
}

TEST_P(MixedKinds, ShareOneValueStorage) {
  const std::vector kinds{segment, band, band, tile};
  const Variant mixed = GetParam().with_kinds(kinds);
  Csr<double> a = panels(std::ssize(kinds));
  for (const std::size_t distinct : {1, 200, 300}) {
    for (std::size_t k = 0; k < a.values.size(); ++k) {
      a.values[k] = static_cast<double>(k % distinct + 2);
    }
    const auto subject = Subject::build(a, mixed);
    EXPECT_EQ(kinds_in(subject->plan()), kinds);
    EXPECT_TRUE(subject->is_exact(integer_operands(a, 2, -3))) << distinct << " values";
  }
}

TEST_P(MixedKinds, SegmentsOfALargeMatrixShareBothTheirEndRows) {
  // A GPU splits short rows between segments only in a matrix of millions of entries. A panel of
  // full tiles is the cheapest way to have that many.
  constexpr std::int64_t ballast_cols = detail::entries_that_fill_a_gpu / panel_rows + 1;
  const Indices lengths{130, 130, 130, 130, 0, 1,   190, 0,   0, 255,
                        256, 257, 100, 700, 2, 144, 113, 145, 9};
  const Csr<double> a = pattern(panel_rows + scaled(2000, 72), ballast_cols, [&](std::int64_t row) {
    if (row < panel_rows) return run(0, ballast_cols);
    return run(row % 5, lengths[row % lengths.size()]);
  });
  const Variant mixed = GetParam().with_kinds({tile, segment});
  const auto layout = built_on_host(a, {.device = Device::cuda}, mixed.imposed);
  const std::span blocks(layout.slabs.front().layouts[detail::Segments{}].blocks,
                         layout.slabs.front().layouts[detail::Segments{}].block_count);
  // Atomic blocks have no slots, so the default layout is the one that shows it.
  ASSERT_TRUE(std::ranges::any_of(blocks, [](const detail::SegmentBlock& block) {
    using enum detail::SegmentBlock::Flag;
    return block.has(shared_first_row) && block.has(shared_last_row);
  })) << "the matrix is no longer large enough";
  EXPECT_TRUE(Subject::build(a, mixed)->is_exact(integer_operands(a, 2, -3)));
}

BITSPMV_RUN_IN_VARIANTS(MixedKinds, {automatic});

}  // namespace
}  // namespace bitspmv::test
