// Every promise, for products with several vectors.
#include "tests/support/geometry.hpp"
#include "tests/support/steps.hpp"
#include "tests/support/teams.hpp"

namespace bitspmv::test {
namespace {

constexpr Order by_rows = Order::row_major;
constexpr Order by_columns = Order::column_major;

/// Left to itself, the library would give many of these small cases to the kernels for one vector,
/// and on a GPU several warps would share each block.
Variant with_own_kernels(Variant variant, std::optional<bool> has_them = true) {
  variant.imposed.vectors.by_rows = has_them;
  if (!variant.imposed.vectors.shared_blocks) variant.imposed.vectors.shared_blocks = false;
  return variant;
}

std::unique_ptr<SolverSubject> prepared_for(int vectors, const Csr<Number>& a,
                                            const Variant& variant,
                                            std::optional<bool> has_own_kernels = true) {
  const bool scatters = variant.accumulate == Accumulate::atomic;
  auto subject = SolverSubject::build(a, with_own_kernels(variant, has_own_kernels),
                                      scatters ? Transposed::stored_blocks : Transposed::plan);
  subject->prepare_vectors(vectors);
  return subject;
}

/// Not square, with empty rows, a short last strip, and rows of all lengths up to one that blocks
/// share.
Csr<Number> ragged(Blocks kind) {
  const std::int64_t cols = block_width(kind) + 11;
  return with_imaginary_integers(pattern(43, cols, [&](std::int64_t row) {
    if (row == 9) return run(0, cols);
    return row == 30 ? run(5, 70) : run(row * 3, row % 5 * 3, row % 2 + 1);
  }));
}

using Many = VariantTest;

TEST_P(Many, AnyNumberOfVectorsByRows) {
  const auto subject = prepared_for(64, ragged(GetParam().blocks), GetParam());
  for (const int vectors : {1, 2, 3, 4, 7, 8, 12, 17, 32, 70}) {
    if (backend() == Backend::emulated && (vectors == 7 || vectors == 32)) continue;
    EXPECT_TRUE(subject->are_exact({}, {vectors}));
  }
}

TEST_P(Many, WarpsThatShareABlock) {
  Variant variant = GetParam();
  variant.imposed.vectors.shared_blocks = true;
  const auto subject = prepared_for(32, ragged(variant.blocks), variant);
  for (const int vectors : {2, 3, 32}) EXPECT_TRUE(subject->are_exact({.beta = 2}, {vectors}));
  EXPECT_TRUE(subject->are_exact({.op = Op::adjoint}, {5, by_columns}));
}

TEST_P(Many, AnyOrdersGapsAndOp) {
  const auto subject = prepared_for(16, ragged(GetParam().blocks), GetParam());
  const Job general{.alpha = {2, 1}, .beta = {-1, 3}};
  EXPECT_TRUE(subject->are_exact(general, {.vectors = 4, .gap = 4}));
  EXPECT_TRUE(subject->are_exact(general, {.vectors = 4, .gap = 1, .is_aligned = false}));
  EXPECT_TRUE(subject->are_exact(general, {.vectors = 1, .gap = 2}));
  EXPECT_TRUE(subject->are_exact(general, {2, by_columns}));
  EXPECT_TRUE(subject->are_exact({}, {.vectors = 9, .x_order = by_columns, .gap = 3}));
  EXPECT_TRUE(subject->are_exact(general, {4, by_rows, by_columns}));
  EXPECT_TRUE(subject->are_exact({.op = Op::transpose}, {5, by_columns, by_rows}));
  EXPECT_TRUE(subject->are_exact({.op = Op::adjoint, .alpha = 3, .beta = 1}, {6}));
  EXPECT_TRUE(subject->are_exact({.op = Op::adjoint, .beta = 2}, {3, by_columns}));
}

TEST_P(Many, ThroughTheKernelsForOneVector) {
  // The second has no shared rows, so the CPU takes all its vectors in one pass.
  for (const Csr<Number>& a : {ragged(GetParam().blocks),
                               with_imaginary_integers(banded(scaled(2500, 40), 45, {-3, 0, 1}))}) {
    const auto subject = prepared_for(4, a, GetParam(), false);
    EXPECT_TRUE(subject->are_exact({.beta = 2}, {.vectors = 5, .gap = 1}));
    EXPECT_TRUE(subject->are_exact({.op = Op::adjoint}, {3, by_columns}));
    EXPECT_TRUE(subject->are_exact({.alpha = 2}, {2, by_columns, by_rows}));
    EXPECT_TRUE(subject->are_exact({.beta = -1}, {2, by_rows, by_columns}));
  }
}

TEST_P(Many, MoreVectorsThanTheScratchGoInSlices) {
  const auto subject = prepared_for(1, ragged(GetParam().blocks), GetParam(), std::nullopt);
  for (const Spread& spread : {Spread{3}, Spread{3, by_columns}, Spread{3, by_columns, by_rows}}) {
    EXPECT_TRUE(subject->are_exact({.beta = 2}, spread));
  }
  Workspace narrow = subject->workspace();
  subject->prepare_vectors(3);
  const auto columns = subject->columns_with_integers({}, 6);
  const auto prepared = subject->prepare(columns, {6});
  for (Workspace* const workspace : {&narrow, static_cast<Workspace*>(nullptr)}) {
    prepared->run(nullptr, workspace);
    EXPECT_TRUE(subject->is_exact(columns, prepared->outcome(nullptr)));
  }
  EXPECT_TRUE(subject->are_exact({.beta = 2}, {6, by_columns}));
  // One vector still finds the scratch as it needs it.
  EXPECT_TRUE(subject->is_exact({}));
}

TEST_P(Many, InfAndNanKeepToTheirRowsAndColumns) {
  const auto subject = prepared_for(8, ragged(GetParam().blocks), GetParam());
  auto columns = subject->columns_with_integers({}, 6);
  columns[1].x.front() = columns[1].x.back() = inf;
  columns[2].x[7] = nan;
  // On the CPU, 6 vectors take a whole pack, and 4 take half of one.
  for (const int vectors : {6, 4}) {
    columns.resize(vectors);
    for (const Order order : {by_rows, by_columns}) {
      EXPECT_TRUE(subject->is_exact(columns, subject->run(columns, {vectors, order})));
    }
  }
  for (const Place scalars : {Place::host, Place::device}) {
    for (Job& job : columns)
      job = {.alpha = 0, .beta = 2, .scalars = scalars, .x = job.x, .y = Numbers(43, 3)};
    EXPECT_TRUE(subject->is_exact(columns, subject->run(columns, {4})));
  }
}

BITSPMV_RUN_IN_ALL_TYPES(Many, {Blocks::tile, Blocks::band, Blocks::segment});

using ManyInEachKind = VariantTest;

TEST_P(ManyInEachKind, EachFormOfValues) {
  const Csr<double> a = assorted_square();
  Vector floats = small_integers(a.entries(), 1);
  for (std::size_t k = 0; k < floats.size(); ++k) floats[k] += static_cast<double>(k);
  for (const auto& [values, form] : {std::pair{Vector(a.entries(), 3), ValueStorage::uniform},
                                     {a.values, ValueStorage::table},
                                     {floats, ValueStorage::fp32}}) {
    const auto subject =
        prepared_for(8, with_imaginary_integers(with_values(a, values)), GetParam());
    ASSERT_EQ(subject->plan().values, form);
    for (const int vectors : {4, 6}) EXPECT_TRUE(subject->are_exact({}, {vectors}));
    EXPECT_TRUE(subject->are_exact({}, {3, by_columns}));
  }
}

// Its rows are so long that the CPU gives some of the vectors to their own kernels, and some not.
TEST_P(ManyInEachKind, WidthsThatTheLibraryDivides) {
  const auto subject =
      prepared_for(16, with_imaginary_integers(dense(96, 96)), GetParam(), std::nullopt);
  for (const int vectors : {5, 9, 13}) {
    for (const Order order : {by_rows, by_columns})
      EXPECT_TRUE(subject->are_exact({.beta = 2}, {vectors, order}));
  }
}

TEST_P(ManyInEachKind, EmptyAndVeryWideMatrices) {
  // Far columns make some segments wide. The last is too narrow for a whole tile.
  const Csr<double> wide = pattern(40, 70'000, [](std::int64_t row) { return run(row, 9, 8'700); });
  for (const Csr<double>& a :
       {dense(0, 3), dense(3, 0), pattern(300, 4, [](auto) { return Indices{}; }), wide,
        dense(5, 3)}) {
    const auto subject = prepared_for(2, with_imaginary_integers(a), GetParam());
    EXPECT_TRUE(subject->are_exact({.beta = 2}, {2}));
    EXPECT_TRUE(subject->are_exact({}, {2, by_columns}));
  }
}

TEST_P(ManyInEachKind, NanInOneColumnChangesNoBitOfAnother) {
  const auto subject = prepared_for(2, with_complex_reals(assorted_square()), GetParam());
  auto columns = subject->columns_with_reals({}, 2);
  const Outcome before = column_of(subject->run(columns, {2}), columns, 1);
  columns[0].x[0] = columns[0].x[7] = nan;
  EXPECT_TRUE(same_bits(column_of(subject->run(columns, {2}), columns, 1), before));
}

TEST_P(ManyInEachKind, SameBitsAtAnyThreadCountThroughATreeOfJoins) {
  const Blocks kind = GetParam().blocks;
  const std::int64_t length = (fan_in(kind) + 2) * block_width(kind);
  const auto a = with_complex_reals(pattern(scaled(40'000, 3), length, [&](std::int64_t row) {
    return row == 1 ? run(0, length) : run(row % 200, 2);
  }));
  const auto serial = SolverSubject::build(a, with_own_kernels(GetParam()).with_threads(1));
  const auto parallel = SolverSubject::build(a, with_own_kernels(GetParam()).with_threads(3));
  serial->prepare_vectors(3);
  parallel->prepare_vectors(3);
  const auto columns = serial->columns_with_reals({.beta = 0.3}, 3);
  const Outcome first = serial->run(columns, {3});
  EXPECT_TRUE(serial->is_within_bound(columns[2], column_of(first, columns, 2)));
  for (const auto order : WatchedTeams::orders) {
    const WatchedTeams teams(order);
    EXPECT_TRUE(same_bits(parallel->run(columns, {3}), first));
    EXPECT_TRUE(WatchedTeams::have_run());
  }
}

// On the CPU, each of the threads then takes whole slices, and has its own slots for the long row.
TEST_P(ManyInEachKind, SameBitsAtAnyThreadCountWithMoreSlicesThanThreads) {
  constexpr int vectors = 27;
  const std::int64_t length = 2 * block_width(GetParam().blocks) + 5;
  const auto a = with_complex_reals(pattern(scaled(2'000, 3), length, [&](std::int64_t row) {
    return row == 1 ? run(0, length) : run(row % 200, 2);
  }));
  const auto serial = prepared_for(vectors, a, GetParam().with_threads(1));
  const auto parallel = prepared_for(vectors, a, GetParam().with_threads(3));
  const auto columns = serial->columns_with_reals({.beta = 0.3}, vectors);
  const Outcome first = serial->run(columns, {vectors, by_columns});
  EXPECT_TRUE(serial->is_within_bound(columns.back(), column_of(first, columns, vectors - 1)));
  for (const auto order : WatchedTeams::orders) {
    const WatchedTeams teams(order);
    EXPECT_TRUE(same_bits(parallel->run(columns, {vectors, by_columns}), first));
    EXPECT_TRUE(WatchedTeams::have_run());
  }
}

BITSPMV_RUN_IN_EACH_KIND(ManyInEachKind);

using ManyWithSteps = VariantTest;

TEST_P(ManyWithSteps, IsExactAndKeepsInfAndNanInPlace) {
  Csr<Number> a = small_mesh(GetParam());
  if (!GetParam().imposed.local_tables) a.values[a.offsets[49] - 1] = inf;
  const auto subject = SolverSubject::build(a, with_own_kernels(GetParam()), Transposed::plan);
  subject->prepare_vectors(8);
  ASSERT_TRUE(has_steps(subject->plan(), GetParam()));
  auto columns = subject->columns_with_integers({.alpha = {2, 1}, .beta = -1}, 4);
  columns[1].x[50] = columns[1].x[72] = nan;
  columns[3].x.back() = inf;
  EXPECT_TRUE(subject->is_exact(columns, subject->run(columns, {4})));
  EXPECT_TRUE(subject->are_exact({}, {5, by_columns}));
  EXPECT_TRUE(subject->are_exact({.op = Op::adjoint}, {3, by_columns, by_rows}));
  EXPECT_TRUE(
      prepared_for(2, a, GetParam(), false)->are_exact({.beta = 2}, {3, by_columns, by_rows}));
  Variant sharing = GetParam();
  sharing.imposed.vectors.shared_blocks = true;
  EXPECT_TRUE(prepared_for(4, a, sharing)->are_exact({}, {4}));
}

BITSPMV_RUN_WITH_EACH_STEP(ManyWithSteps);

using ManyInNodeTiles = VariantTest;

TEST_P(ManyInNodeTiles, FullTilesWithoutMirrorImages) {
  for (int size = detail::min_node_size; size <= detail::max_node_size; ++size) {
    Variant variant = GetParam();
    variant.compress = false;
    variant.imposed = {.panel_kinds = {detail::id_of(detail::Nodes{})}, .node_size = size};
    const Csr<double> a = pattern(20 * size, 24 * size, [&](std::int64_t row) {
      const std::int64_t node = row / size;
      return run(node * size, (node % 3 + 1) * size);
    });
    const auto subject = prepared_for(16, with_imaginary_integers(a), variant);
    ASSERT_EQ(subject->plan().node_size, size);
    for (const int vectors : {3, 11}) EXPECT_TRUE(subject->are_exact({.beta = 2}, {vectors}));
  }
}

BITSPMV_RUN_IN_ALL_TYPES(ManyInNodeTiles, {Blocks::automatic});

}  // namespace
}  // namespace bitspmv::test
