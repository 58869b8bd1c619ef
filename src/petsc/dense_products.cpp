// PETSc makes C = A·B in three stages, each of which names the function of the next. All stay
// PETSc's but the last, on a sequential matrix. For a parallel one, PETSc exchanges the halo and
// goes through the same stages with the diagonal block.
#include "petsc/dense_products.hpp"

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include "petsc/gpu.hpp"
#include "petsc/operations.hpp"
#include "petsc/products.hpp"
#include "petsc/registry.hpp"
#include "petsc/stand_ins.hpp"

namespace bitspmv::petsc {
namespace {

using Stage = PetscErrorCode (*)(Mat c);

struct Factors {
  explicit Factors(Mat c) {
    check(MatProductGetMats(c, &a, &b, nullptr));
    check(MatProductGetType(c, &type));
  }

  Mat a = nullptr;
  Mat b = nullptr;
  MatProductType type = MATPRODUCT_UNSPECIFIED;
};

/// The columns of a sequential dense matrix: to read if T is const, and otherwise to overwrite.
template <class T>
class DenseElements {
 public:
  DenseElements(Mat dense, Memory memory) : dense_(dense) {
    check(MatGetLocalSize(dense, &columns_.rows, &columns_.count));
    check(MatDenseGetLDA(dense, &columns_.stride));
    const std::size_t size =
        columns_.rows == 0 || columns_.count == 0
            ? 0
            : static_cast<std::size_t>(columns_.count - 1) * columns_.stride + columns_.rows;
    columns_.array = {{get(memory), size}, memory};
  }
  DenseElements(const DenseElements&) = delete;
  DenseElements& operator=(const DenseElements&) = delete;
  ~DenseElements() {
    T* data = columns_.array.elements.data();
    static_cast<void>(restore_(dense_, &data));
  }

  [[nodiscard]] const Columns<T>& columns() const { return columns_; }

 private:
  template <class ToRead, class ToWrite>
  static auto pick([[maybe_unused]] ToRead to_read, [[maybe_unused]] ToWrite to_write) {
    if constexpr (std::is_const_v<T>) {
      return to_read;
    } else {
      return to_write;
    }
  }

  T* get([[maybe_unused]] Memory memory) {
    T* data = nullptr;
#ifdef BITSPMV_PETSC_HAS_GPU
    if (memory == Memory::gpu) {
      check(pick(MatDenseGetArrayReadAndMemType, MatDenseGetArrayWriteAndMemType)(dense_, &data,
                                                                                  nullptr));
      restore_ = pick(MatDenseRestoreArrayReadAndMemType, MatDenseRestoreArrayWriteAndMemType);
      return data;
    }
#endif
    check(pick(MatDenseGetArrayRead, MatDenseGetArrayWrite)(dense_, &data));
    return data;
  }

  Mat dense_;
  PetscErrorCode (*restore_)(Mat, T**) = pick(MatDenseRestoreArrayRead, MatDenseRestoreArrayWrite);
  Columns<T> columns_;
};

/// A product on the GPU with a dense matrix on the host stays PETSc's, which converts that matrix.
bool is_within_reach(Mat dense, Memory memory) {
  if (memory == Memory::host) return true;
  PetscBool is_bound = PETSC_FALSE;
  check(MatBoundToCPU(dense, &is_bound));
  return has_type(dense, MATSEQDENSECUDA) && is_bound == PETSC_FALSE;
}

/// The attached parallel matrix whose product PETSc is computing.
thread_local Mat current_parent = nullptr;

/// False if the product is not for this library.
bool multiply_block(const Factors& factors, Mat c) {
  const bool is_diagonal_block =
      current_parent != nullptr && blocks_of(current_parent).at[0] == factors.a;
  Mat owner = is_diagonal_block ? current_parent : factors.a;
  const AijBlocks blocks = attached_blocks_of(owner);
  const Memory memory = memory_of(factors.a);
  if (blocks.count == 0 || !is_within_reach(factors.b, memory) || !is_within_reach(c, memory)) {
    return false;
  }
  Attachment& attachment = attachment_of(owner);
  const bool transposes = factors.type == MATPRODUCT_AtB;
  using enum Attachment::Use;
  attachment.prepare(owner, blocks, transposes ? transposed_products : products);
  if (!attachment.takes_columns()) return false;
  attachment.multiply_many(transposes,
                           DenseElements<const PetscScalar>(factors.b, memory).columns(),
                           DenseElements<PetscScalar>(c, memory).columns());
  return true;
}

void compute(Stage petsc_numeric, Mat c) {
  const Factors factors(c);
  if (blocks_of(factors.a).count == 1) {
    if (!multiply_block(factors, c)) check(petsc_numeric(c));
    return;
  }
  Mat outer = std::exchange(current_parent, is_attached(factors.a) ? factors.a : nullptr);
  const PetscErrorCode code = petsc_numeric(c);
  current_parent = outer;
  check(code);
}

void lay_out(Stage petsc_symbolic, Mat c) {
  const bool was_on_host = has_type(c, MATSEQDENSE);
  check(petsc_symbolic(c));
  // PETSc has then lent C to the GPU, and only its own last stage gives it back.
  if (was_on_host && !has_type(c, MATSEQDENSE)) return;
  surround_operation<StandIns<compute>>(c, MATOP_PRODUCTNUMERIC);
}

std::string key_for(Mat a, const std::string& dense_type) {
  return "MatProductSetFromOptions_" + type_name(a) + "_" + dense_type + "_C";
}

/// PETSc asks A for this stage first and then B, so `petsc_choose` is null if A had none.
void choose(Stage petsc_choose, Mat c) {
  const Factors factors(c);
  if (petsc_choose == nullptr) {
    const std::string key = key_for(factors.a, type_name(factors.b));
    check(PetscObjectQueryFunction(as_object(factors.b), key.c_str(), &petsc_choose));
  }
  if (petsc_choose == nullptr) return;
  check(petsc_choose(c));
  if (factors.type != MATPRODUCT_AB && factors.type != MATPRODUCT_AtB) return;
  if (const AijBlocks blocks = attached_blocks_of(factors.a); blocks.count > 1) {
    watch_dense_products(blocks.at[0]);
  }
  surround_operation<StandIns<lay_out>>(c, MATOP_PRODUCTSYMBOLIC);
}

}  // namespace

void watch_dense_products(Mat matrix) {
  const std::string dense = blocks_of(matrix).count > 1 ? "mpidense" : "seqdense";
  for (const std::string& dense_type : {dense, dense + "cuda"}) {
    const std::string key = key_for(matrix, dense_type);
    Stage stage = nullptr;
    check(PetscObjectQueryFunction(as_object(matrix), key.c_str(), &stage));
    check(PetscObjectComposeFunction(as_object(matrix), key.c_str(), StandIns<choose>::of(stage)));
  }
}

}  // namespace bitspmv::petsc
