// Small PETSc matrices and vectors of small integers, spread over all ranks.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bitspmv/csr.hpp"
#include "bitspmv/interop/petsc.h"

namespace bitspmv::test {

/// Ends every rank if a call failed.
void ok(PetscErrorCode code);
[[nodiscard]] int rank();
[[nodiscard]] int ranks();
/// The defaults, on the device that this run tests.
[[nodiscard]] bitspmv_build_options device_options();
/// Whether this run's matrices are of type aijcusparse.
[[nodiscard]] bool uses_cusparse();
/// "aij" or "dense", with "seq" or "mpi" before it or not, as this run's type.
[[nodiscard]] std::string type_for(const std::string& host_type);

template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() { ok(Destroy(&handle_)); }

  // NOLINTNEXTLINE(google-explicit-constructor): it stands wherever the handle does.
  operator Handle() const { return handle_; }
  [[nodiscard]] Handle* address() { return &handle_; }

 private:
  Handle handle_ = nullptr;
};
using OwnedMat = Owned<Mat, MatDestroy>;
using OwnedVec = Owned<Vec, VecDestroy>;
using OwnedKsp = Owned<KSP, KSPDestroy>;

/// Has these in PETSc's options database while it lives.
class Options {
 public:
  explicit Options(const std::string& options);
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options();

 private:
  std::vector<std::string> names_;
};

/// How often this rank has logged an event, which must have been registered.
[[nodiscard]] int times_logged(const char* name);

enum class Layout {
  even,       ///< a MATSEQAIJ on one rank
  idle_rank,  ///< always a MATMPIAIJ, of which rank 1 has no rows and no columns
};

struct Recipe {
  Layout layout = Layout::even;
  PetscInt rows = 60;
  PetscInt cols = 60;
  /// Few rows of the off-diagonal blocks have an entry.
  std::vector<PetscInt> diagonals{-4, -1, 0, 1, 3};
  /// So many consecutive rows have the same columns, which PETSc turns into inodes.
  PetscInt node_size = 1;
  int seed = 0;
  /// Values that neither repeat nor fit a float.
  bool is_incompressible = false;

  [[nodiscard]] Recipe with_seed(int other) const;
  [[nodiscard]] Recipe with_diagonals(std::vector<PetscInt> others) const;
};

/// A small nonzero integer, with an imaginary part if PETSc has one.
[[nodiscard]] PetscScalar number(PetscInt i, PetscInt j, int seed);

[[nodiscard]] OwnedMat make_matrix(const Recipe& recipe);
void preallocate(Mat matrix, const Recipe& recipe);
/// Sets the recipe's entries, and assembles.
void fill(Mat matrix, const Recipe& recipe);
void assemble(Mat matrix);

/// A vector with an element for each row, or for each column.
[[nodiscard]] OwnedVec make_vector(Mat matrix, bool for_rows, int seed);

/// This rank's entries in row order, by their global indices.
struct Entries {
  std::vector<PetscInt> offsets{0};
  std::vector<PetscInt> rows;
  std::vector<PetscInt> columns;
  std::vector<PetscScalar> values;
};
[[nodiscard]] Entries local_entries(Mat matrix);

/// The 5-point Laplacian on a square grid, whose diagonal varies if it is `uneven`.
[[nodiscard]] OwnedMat make_laplacian(Layout layout, PetscInt side, bool is_uneven = false);

/// The whole of it, on every rank.
[[nodiscard]] Csr<PetscScalar> gather(Mat matrix);
[[nodiscard]] std::vector<PetscScalar> gather(Vec vector);

[[nodiscard]] bool is_parallel(Mat matrix);
/// The matrix itself, or its diagonal and its off-diagonal block.
[[nodiscard]] std::vector<Mat> blocks_of(Mat matrix);

/// `values` is the block's array.
void negate(Mat block, PetscScalar* values);
void negate_behind_petscs_back(Mat a);

}  // namespace bitspmv::test
