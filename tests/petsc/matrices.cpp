#include "tests/petsc/matrices.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <sstream>

namespace bitspmv::test {
namespace {

PetscInt local_size(Layout layout, PetscInt size) {
  if (layout == Layout::even || ranks() == 1) return PETSC_DECIDE;
  const PetscInt share = size / (ranks() - 1);
  if (rank() == 0) return size - share * (ranks() - 2);
  return rank() == 1 ? 0 : share;
}

template <class T>
std::vector<T> concatenate_ranks(MPI_Comm communicator, const std::vector<T>& mine) {
  int count = 0;
  MPI_Comm_size(communicator, &count);
  const auto my_bytes = static_cast<int>(mine.size() * sizeof(T));
  std::vector<int> bytes(count);
  MPI_Allgather(&my_bytes, 1, MPI_INT, bytes.data(), 1, MPI_INT, communicator);
  std::vector<int> starts(count + 1);
  std::partial_sum(bytes.begin(), bytes.end(), starts.begin() + 1);
  std::vector<T> all(starts.back() / sizeof(T));
  MPI_Allgatherv(mine.data(), my_bytes, MPI_BYTE, all.data(), bytes.data(), starts.data(), MPI_BYTE,
                 communicator);
  return all;
}

}  // namespace

void ok(PetscErrorCode code) {
  if (code != PetscErrorCode{}) std::abort();
}

int rank() {
  int result = 0;
  MPI_Comm_rank(PETSC_COMM_WORLD, &result);
  return result;
}

int ranks() {
  int result = 0;
  MPI_Comm_size(PETSC_COMM_WORLD, &result);
  return result;
}

std::string type_for(const std::string& host_type) {
  if (!uses_cusparse()) return host_type;
  return host_type + (host_type.ends_with("aij") ? "cusparse" : "cuda");
}

Options::Options(const std::string& options) {
  ok(PetscOptionsInsertString(nullptr, options.c_str()));
  std::istringstream words(options);
  for (std::string word; words >> word;) {
    if (word.starts_with('-') && std::isalpha(word[1]) != 0) names_.push_back(word);
  }
}

Options::~Options() {
  for (const std::string& name : names_) ok(PetscOptionsClearValue(nullptr, name.c_str()));
}

int times_logged(const char* name) {
  PetscLogEvent event = 0;
  ok(PetscLogEventGetId(name, &event));
  PetscEventPerfInfo info{};
  ok(PetscLogEventGetPerfInfo(0, event, &info));
  return info.count;
}

Recipe Recipe::with_seed(int other) const {
  Recipe result = *this;
  result.seed = other;
  return result;
}

Recipe Recipe::with_diagonals(std::vector<PetscInt> others) const {
  Recipe result = *this;
  result.diagonals = std::move(others);
  return result;
}

PetscScalar number(PetscInt i, PetscInt j, int seed) {
  const auto part = [&](PetscInt salt) {
    const PetscInt value = (i * 7 + j * 5 + seed * 3 + salt) % 11 - 5;
    return static_cast<PetscReal>(value == 0 ? 6 : value);
  };
#ifdef PETSC_USE_COMPLEX
  return {part(0), part(4)};
#else
  return part(0);
#endif
}

OwnedMat make_matrix(const Recipe& recipe) {
  OwnedMat matrix;
  ok(MatCreate(PETSC_COMM_WORLD, matrix.address()));
  ok(MatSetSizes(matrix, local_size(recipe.layout, recipe.rows),
                 local_size(recipe.layout, recipe.cols), recipe.rows, recipe.cols));
  ok(MatSetType(matrix, type_for(recipe.layout == Layout::even ? MATAIJ : MATMPIAIJ).c_str()));
  preallocate(matrix, recipe);
  fill(matrix, recipe);
  return matrix;
}

void preallocate(Mat matrix, const Recipe& recipe) {
  const auto per_row = static_cast<PetscInt>(recipe.diagonals.size()) * recipe.node_size;
  ok(MatSeqAIJSetPreallocation(matrix, per_row, nullptr));
  ok(MatMPIAIJSetPreallocation(matrix, per_row, nullptr, per_row, nullptr));
  ok(MatSetOption(matrix, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
}

void fill(Mat matrix, const Recipe& recipe) {
  PetscInt first = 0;
  PetscInt last = 0;
  ok(MatGetOwnershipRange(matrix, &first, &last));
  for (PetscInt i = first; i < last; ++i) {
    for (const PetscInt diagonal : recipe.diagonals) {
      const PetscInt start = (i / recipe.node_size + diagonal) * recipe.node_size;
      for (PetscInt j = start; j >= 0 && j < start + recipe.node_size && j < recipe.cols; ++j) {
        // A dominant diagonal, for the factorisations and the solvers.
        PetscScalar value = number(i, j, recipe.seed) + PetscReal(i == j ? 40 : 0);
        if (recipe.is_incompressible) value += 1 / static_cast<PetscReal>(3 + i * recipe.cols + j);
        ok(MatSetValue(matrix, i, j, value, INSERT_VALUES));
      }
    }
  }
  assemble(matrix);
}

void assemble(Mat matrix) {
  ok(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  ok(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
}

OwnedVec make_vector(Mat matrix, bool for_rows, int seed) {
  OwnedVec vector;
  ok(MatCreateVecs(matrix, for_rows ? nullptr : vector.address(),
                   for_rows ? vector.address() : nullptr));
  PetscInt first = 0;
  PetscInt last = 0;
  ok(VecGetOwnershipRange(vector, &first, &last));
  PetscScalar* elements = nullptr;
  ok(VecGetArray(vector, &elements));
  for (PetscInt i = first; i < last; ++i) elements[i - first] = number(i, i / 11, seed);
  ok(VecRestoreArray(vector, &elements));
  return vector;
}

Entries local_entries(Mat matrix) {
  PetscInt first = 0;
  PetscInt last = 0;
  ok(MatGetOwnershipRange(matrix, &first, &last));
  Entries entries;
  for (PetscInt row = first; row < last; ++row) {
    PetscInt count = 0;
    const PetscInt* columns = nullptr;
    const PetscScalar* values = nullptr;
    ok(MatGetRow(matrix, row, &count, &columns, &values));
    entries.rows.insert(entries.rows.end(), count, row);
    entries.columns.insert(entries.columns.end(), columns, columns + count);
    entries.values.insert(entries.values.end(), values, values + count);
    entries.offsets.push_back(entries.offsets.back() + count);
    ok(MatRestoreRow(matrix, row, &count, &columns, &values));
  }
  return entries;
}

OwnedMat make_laplacian(Layout layout, PetscInt side, bool is_uneven) {
  OwnedMat a = make_matrix({.layout = layout,
                            .rows = side * side,
                            .cols = side * side,
                            .diagonals = {-side, -1, 0, 1, side}});
  const Entries entries = local_entries(a);
  for (std::size_t k = 0; k < entries.rows.size(); ++k) {
    const PetscInt i = entries.rows[k];
    const PetscInt j = entries.columns[k];
    const PetscReal link = i / side == j / side || i % side == j % side ? -1 : 0;
    const PetscReal diagonal = 4 + (is_uneven ? static_cast<PetscReal>(i % 7) / 8 : 0);
    ok(MatSetValue(a, i, j, i == j ? diagonal : link, INSERT_VALUES));
  }
  assemble(a);
  return a;
}

Csr<PetscScalar> gather(Mat matrix) {
  MPI_Comm communicator = PetscObjectComm(reinterpret_cast<PetscObject>(matrix));
  PetscInt rows = 0;
  PetscInt cols = 0;
  ok(MatGetSize(matrix, &rows, &cols));
  const Entries mine = local_entries(matrix);
  Csr<PetscScalar> csr{.rows = rows, .cols = cols};
  csr.offsets.resize(rows + 1);
  for (const PetscInt row : concatenate_ranks(communicator, mine.rows)) ++csr.offsets[row + 1];
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
  for (const PetscInt column : concatenate_ranks(communicator, mine.columns)) {
    csr.columns.push_back(static_cast<std::int32_t>(column));
  }
  csr.values = concatenate_ranks(communicator, mine.values);
  return csr;
}

std::vector<PetscScalar> gather(Vec vector) {
  PetscInt size = 0;
  ok(VecGetLocalSize(vector, &size));
  const PetscScalar* elements = nullptr;
  ok(VecGetArrayRead(vector, &elements));
  const std::vector<PetscScalar> mine(elements, elements + size);
  ok(VecRestoreArrayRead(vector, &elements));
  return concatenate_ranks(PetscObjectComm(reinterpret_cast<PetscObject>(vector)), mine);
}

bool is_parallel(Mat matrix) {
  PetscBool answer = PETSC_FALSE;
  ok(PetscObjectBaseTypeCompare(reinterpret_cast<PetscObject>(matrix), MATMPIAIJ, &answer));
  return answer == PETSC_TRUE;
}

std::vector<Mat> blocks_of(Mat matrix) {
  if (!is_parallel(matrix)) return {matrix};
  std::vector<Mat> blocks(2);
  ok(MatMPIAIJGetSeqAIJ(matrix, &blocks.front(), &blocks.back(), nullptr));
  return blocks;
}

void negate(Mat block, PetscScalar* values) {
  MatInfo info{};
  ok(MatGetInfo(block, MAT_LOCAL, &info));
  std::for_each_n(values, static_cast<PetscInt>(info.nz_used), [](auto& value) { value = -value; });
}

void negate_behind_petscs_back(Mat a) {
  for (Mat block : blocks_of(a)) {
    PetscScalar* values = nullptr;
    ok(MatSeqAIJGetCSRAndMemType(block, nullptr, nullptr, &values, nullptr));
    negate(block, values);
  }
}

}  // namespace bitspmv::test
