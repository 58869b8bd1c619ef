// Each way in which PETSc changes a matrix in place. None may leave a stale product.
#include <petsc/private/petscimpl.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <tuple>

#include "tests/petsc/twins.hpp"

namespace bitspmv::test {
namespace {

struct Change {
  const char* name;
  void (*apply)(Mat matrix, const Recipe& recipe);
};

/// Another pattern with as many entries in every full row, some of them on other ranks.
Recipe moved(const Recipe& recipe) { return recipe.with_diagonals({-33, -2, 0, 2, 35}); }
Recipe subset(const Recipe& recipe) { return recipe.with_diagonals({-4, 0, 3}).with_seed(1); }

constexpr PetscInt some_rows[] = {0, 19, 30, 59};

void zero_rows(Mat a, PetscBool keeps_pattern) {
  ok(MatSetOption(a, MAT_KEEP_NONZERO_PATTERN, keeps_pattern));
  ok(MatZeroRows(a, std::size(some_rows), some_rows, 2, nullptr, nullptr));
}

void set_from_coordinates(Mat a, const Recipe& recipe) {
  Entries entries = local_entries(make_matrix(recipe));
  ok(MatSetPreallocationCOO(a, std::ssize(entries.rows), entries.rows.data(),
                            entries.columns.data()));
  ok(MatSetValuesCOO(a, entries.values.data(), INSERT_VALUES));
}

void set_from_csr(Mat a, const Recipe& recipe) {
  const Entries entries = local_entries(make_matrix(recipe));
  ok(MatSeqAIJSetPreallocationCSR(a, entries.offsets.data(), entries.columns.data(),
                                  entries.values.data()));
  ok(MatMPIAIJSetPreallocationCSR(a, entries.offsets.data(), entries.columns.data(),
                                  entries.values.data()));
}

void load(Mat a, const Recipe& recipe) {
  int unique = getpid();
  MPI_Bcast(&unique, 1, MPI_INT, 0, PETSC_COMM_WORLD);
  const std::string name = testing::TempDir() + "bitspmv-petsc-" + std::to_string(unique);
  for (const PetscFileMode mode : {FILE_MODE_WRITE, FILE_MODE_READ}) {
    Owned<PetscViewer, PetscViewerDestroy> file;
    ok(PetscViewerCreate(PETSC_COMM_WORLD, file.address()));
    ok(PetscViewerSetType(file, PETSCVIEWERBINARY));
    ok(PetscViewerBinarySkipInfo(file));
    ok(PetscViewerFileSetMode(file, mode));
    ok(PetscViewerFileSetName(file, name.c_str()));
    ok(mode == FILE_MODE_WRITE ? MatView(make_matrix(recipe), file) : MatLoad(a, file));
  }
  if (rank() == 0) std::remove(name.c_str());
}

using R = const Recipe&;
const Change changes[] = {
    {"SetValues", [](Mat a, R r) { fill(a, r.with_seed(1)); }},
    {"SetValuesInNewPlaces", [](Mat a, R r) { fill(a, moved(r)); }},
    {"SetValueFromAnotherRank",
     [](Mat a, R) {
       if (rank() == 0) ok(MatSetValue(a, 59, 0, 3, ADD_VALUES));
       assemble(a);
     }},
    {"SetValuesAfterAFlush",
     [](Mat a, R r) {
       ok(MatSetValue(a, 0, 59, 1, ADD_VALUES));
       ok(MatAssemblyBegin(a, MAT_FLUSH_ASSEMBLY));
       ok(MatAssemblyEnd(a, MAT_FLUSH_ASSEMBLY));
       fill(a, r.with_seed(1));
     }},
    {"SetValuesRow",
     [](Mat a, R) {
       const PetscScalar values[] = {7, 8, 9};
       if (rank() == 0) ok(MatSetValuesRow(a, 0, values));
       assemble(a);
     }},
    {"ZeroEntries", [](Mat a, R) { ok(MatZeroEntries(a)); }},
    {"Scale", [](Mat a, R) { ok(MatScale(a, -2)); }},
    {"Shift", [](Mat a, R) { ok(MatShift(a, 3)); }},
    {"DiagonalScaleLeft",
     [](Mat a, R) { ok(MatDiagonalScale(a, make_vector(a, true, 3), nullptr)); }},
    {"DiagonalScaleRight",
     [](Mat a, R) { ok(MatDiagonalScale(a, nullptr, make_vector(a, false, 3))); }},
    {"DiagonalSet",
     [](Mat a, R) { ok(MatDiagonalSet(a, make_vector(a, true, 3), INSERT_VALUES)); }},
    {"DiagonalAdd", [](Mat a, R) { ok(MatDiagonalSet(a, make_vector(a, true, 3), ADD_VALUES)); }},
    {"ZeroRows", [](Mat a, R) { zero_rows(a, PETSC_FALSE); }},
    {"ZeroRowsKeepingThePattern", [](Mat a, R) { zero_rows(a, PETSC_TRUE); }},
    {"ZeroRowsColumns",
     [](Mat a, R) {
       ok(MatZeroRowsColumns(a, std::size(some_rows), some_rows, 2, nullptr, nullptr));
     }},
    {"CopySame",
     [](Mat a, R r) { ok(MatCopy(make_matrix(r.with_seed(1)), a, SAME_NONZERO_PATTERN)); }},
    {"CopySubset",
     [](Mat a, R r) { ok(MatCopy(make_matrix(subset(r)), a, SUBSET_NONZERO_PATTERN)); }},
    {"CopyDifferent",
     [](Mat a, R r) { ok(MatCopy(make_matrix(moved(r)), a, DIFFERENT_NONZERO_PATTERN)); }},
    {"AxpySame", [](Mat a, R r) { ok(MatAXPY(a, 2, make_matrix(r), SAME_NONZERO_PATTERN)); }},
    {"AxpySubset",
     [](Mat a, R r) { ok(MatAXPY(a, 2, make_matrix(subset(r)), SUBSET_NONZERO_PATTERN)); }},
    {"AxpyDifferent",
     [](Mat a, R r) { ok(MatAXPY(a, 2, make_matrix(moved(r)), DIFFERENT_NONZERO_PATTERN)); }},
    {"AxpyUnknown",
     [](Mat a, R r) { ok(MatAXPY(a, 2, make_matrix(moved(r)), UNKNOWN_NONZERO_PATTERN)); }},
    {"AxpyOfAnotherType",
     [](Mat a, R r) {
       OwnedMat other;
       ok(MatConvert(make_matrix(moved(r)), is_parallel(a) ? MATMPIBAIJ : MATSEQBAIJ,
                     MAT_INITIAL_MATRIX, other.address()));
       ok(MatAXPY(a, 2, other, DIFFERENT_NONZERO_PATTERN));
     }},
    {"AxpyItself", [](Mat a, R) { ok(MatAXPY(a, 2, a, SAME_NONZERO_PATTERN)); }},
    {"AypxSame", [](Mat a, R r) { ok(MatAYPX(a, 2, make_matrix(r), SAME_NONZERO_PATTERN)); }},
    {"AypxDifferent",
     [](Mat a, R r) { ok(MatAYPX(a, 2, make_matrix(moved(r)), DIFFERENT_NONZERO_PATTERN)); }},
    {"PreallocationCoo", [](Mat a, R r) { set_from_coordinates(a, moved(r)); }},
    {"PreallocationCsr", [](Mat a, R r) { set_from_csr(a, moved(r)); }},
    {"Preallocation",
     [](Mat a, R r) {
       preallocate(a, r);
       fill(a, moved(r));
     }},
    {"ResetPreallocation",
     [](Mat a, R r) {
       // PETSc refuses the block without columns that a MATMPIAIJ has on one rank.
       if (ranks() > 1 || !is_parallel(a)) ok(MatResetPreallocation(a));
       fill(a, r.with_diagonals({-3, -1, 0, 1, 2}));
     }},
    {"Load", [](Mat a, R r) { load(a, moved(r)); }},
    {"TransposeInPlace", [](Mat a, R) { ok(MatTranspose(a, MAT_INPLACE_MATRIX, &a)); }},
    {"SetRandom",
     [](Mat a, R) {
       Owned<PetscRandom, PetscRandomDestroy> random;
       ok(PetscRandomCreate(PETSC_COMM_WORLD, random.address()));
       ok(MatSetRandom(a, random));
     }},
    {"ImaginaryPart", [](Mat a, R) { ok(MatImaginaryPart(a)); }},
#ifdef PETSC_USE_COMPLEX
    {"RealPart", [](Mat a, R) { ok(MatRealPart(a)); }},
    {"Conjugate", [](Mat a, R) { ok(MatConjugate(a)); }},
#endif
#if PETSC_VERSION_GE(3, 20, 0)
    {"FilterAndEliminateZeros",
     [](Mat a, R) {
       ok(MatFilter(a, 3.5, PETSC_FALSE, PETSC_FALSE));
       ok(MatEliminateZeros(a, PETSC_TRUE));
     }},
#else
    {"Chop", [](Mat a, R) { ok(MatChop(a, 3.5)); }},
#endif
    {"ScaleOfEachBlock",
     [](Mat a, R) {
       for (Mat block : blocks_of(a)) ok(MatScale(block, 2));
     }},
    {"ArrayOfEachBlock",
     [](Mat a, R) {
       for (Mat block : blocks_of(a)) {
         PetscScalar* values = nullptr;
         ok(MatSeqAIJGetArray(block, &values));
         negate(block, values);
         ok(MatSeqAIJRestoreArray(block, &values));
       }
     }},
    {"OwnArraysThenAssembly",
     [](Mat a, R) {
       negate_behind_petscs_back(a);
       assemble(a);
     }},
    {"OwnArraysThenStateIncrease",
     [](Mat a, R) {
       negate_behind_petscs_back(a);
       ok(PetscObjectStateIncrease(reinterpret_cast<PetscObject>(a)));
     }},
};

/// The change, the layout, and whether the copies are updatable.
using Case = std::tuple<Change, Layout, bool>;
using Changes = testing::TestWithParam<Case>;

std::string case_name(const testing::TestParamInfo<Case>& info) {
  const auto& [change, layout, is_updatable] = info.param;
  return change.name + ("_" + layout_name({layout, 0})) + (is_updatable ? "_updatable" : "");
}
INSTANTIATE_TEST_SUITE_P(, Changes,
                         testing::Combine(testing::ValuesIn(changes), all_layouts, testing::Bool()),
                         case_name);

TEST_P(Changes, AreNoticed) {
  const std::string name = std::get<Change>(GetParam()).name;
  if (uses_cusparse() && name.starts_with("OwnArrays")) GTEST_SKIP() << "they are on the GPU";
  if (uses_cusparse() && name == "Load") GTEST_SKIP() << "PETSc keeps the old pattern on the GPU";
  const Recipe recipe{.layout = std::get<Layout>(GetParam())};
  bitspmv_build_options options = device_options();
  options.updatable = std::get<bool>(GetParam()) ? 1 : 0;
  const Twins twins(recipe, options);
  twins.expect_same_after([&](Mat a) { std::get<Change>(GetParam()).apply(a, recipe); });
  // The first change may have replaced what the library watches.
  twins.expect_same_after([](Mat a) { ok(MatShift(a, 1)); });
}

}  // namespace
}  // namespace bitspmv::test
