// Cases that would take the emulator too long, so that its program leaves them out.
#include "matrices/generators.hpp"
#include "tests/support/built_on_host.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/solver_subject.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

TEST(Large, RowOfSegmentsWithThreeLevelsOfJoins) {
  constexpr std::int64_t join = fan_in(Blocks::segment);
  const auto a = dense(1, join * join * segment_entries + 1);
  const auto subject = Subject::build(a, {.blocks = Blocks::segment, .precision = Precision::f32});
  EXPECT_TRUE(subject->is_exact(integer_operands(a, 2, -3)));
}

using LargeGenerated = VariantTest;

TEST_P(LargeGenerated, StencilsMeshesAndGraphs) {
  for (const char* const spec : {"grid7:24", "holes7:24", "hex3:9", "rmat:11"}) {
    Csr<double> a = generators::generate(spec);
    a.values = small_integers(a.entries(), 1);
    EXPECT_TRUE(multiplies_correctly(a, GetParam())) << spec;
  }
}

BITSPMV_RUN_IN_VARIANTS(LargeGenerated);

using LargePlanned = VariantTest;

TEST_P(LargePlanned, StencilElementsAndScatteredRows) {
  constexpr std::int64_t part = 20'000;
  const auto a = pattern(3 * part, 200'000, [](std::int64_t row) {
    if (row < part) return run(row - 800, 9, 200);
    if (row < 2 * part) return run(row / 8 * 8, 40);
    return run(row * 7919 % 1000, row * row % 127, row % 1500 + 1);
  });
  EXPECT_TRUE(Subject::build(a, GetParam().uncompressed())->is_exact(integer_operands(a, 2, -3)));
}

BITSPMV_RUN_IN_VARIANTS(LargePlanned, {Blocks::automatic, Blocks::segment});

using LargeSolverSteps = VariantTest;

TEST_P(LargeSolverSteps, StencilsMeshesAndGraphs) {
  for (const char* const spec : {"grid7:44", "hex3:7", "rmat:11"}) {
    Csr<double> a = generators::generate(spec);
    a.values = small_integers(a.entries(), 1);
    const auto subject = SolverSubject::build(with_imaginary_integers(a), GetParam());
    const Op op = GetParam().accumulate == Accumulate::atomic ? Op::adjoint : Op::none;
    EXPECT_TRUE(subject->is_exact({.step = Step::dot, .op = op})) << spec;
    EXPECT_TRUE(subject->is_exact({.step = Step::residual_in_place})) << spec;
  }
}

BITSPMV_RUN_IN_ALL_TYPES(LargeSolverSteps, {Blocks::tile, Blocks::band, Blocks::segment});

TEST(Large, TermsOfSoManySharedRowsThatAGpuDefersTheirJoins) {
  const auto a = pattern(6500, 6500, [](std::int64_t row) { return run(row % 6000, 300); });
  const auto on_gpu = built_on_host(a, {.device = Device::cuda, .blocks = Blocks::segment});
  ASSERT_GT(on_gpu.slabs.front().layouts[detail::Segments{}].deferred_slots, 0)
      << "the matrix is no longer large enough";
  const auto subject =
      SolverSubject::build(with_imaginary_integers(a), {.blocks = Blocks::segment});
  EXPECT_TRUE(subject->is_exact({.step = Step::dot}));
}

}  // namespace
}  // namespace bitspmv::test
