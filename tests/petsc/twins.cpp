#include "tests/petsc/twins.hpp"

#include <limits>

#include "bench/validation/apply_op.hpp"
#include "bench/validation/error_bound.hpp"

namespace bitspmv::test {
namespace {

enum class Addend { none, apart, in_place };

std::vector<PetscScalar> product(Mat matrix, bool transposes, Addend addend, Vec x, Vec y) {
  OwnedVec z;
  ok(VecDuplicate(y, z.address()));
  // On a GPU, PETSc's own MatMultTransposeAdd adds to what is in z as well.
  const bool must_be_zero = uses_cusparse() && transposes && addend == Addend::apart;
  ok(VecSet(z, must_be_zero ? 0 : std::numeric_limits<PetscReal>::quiet_NaN()));
  if (addend == Addend::in_place) ok(VecCopy(y, z));
  if (addend == Addend::none) {
    ok((transposes ? MatMultTranspose : MatMult)(matrix, x, z));
  } else {
    ok((transposes ? MatMultTransposeAdd : MatMultAdd)(matrix, x, addend == Addend::apart ? y : z,
                                                       z));
  }
  return gather(z);
}

void expect_close(const validation::Reference<PetscScalar>& reference,
                  const std::vector<PetscScalar>& actual, const std::vector<PetscScalar>& peer,
                  OnGpu on_gpu) {
  const auto mismatch = reference.first_mismatch(actual);
  const auto disagreement = reference.first_disagreement(actual, peer);
  if (mismatch && on_gpu != OnGpu::both_are_stale) ADD_FAILURE() << *mismatch;
  if (disagreement && on_gpu != OnGpu::only_ours_is_right) ADD_FAILURE() << *disagreement;
}

}  // namespace

bitspmv_petsc_counts counts_of(Mat matrix) {
  bitspmv_petsc_counts counts = BITSPMV_PETSC_COUNTS_INIT;
  ok(bitspmv_petsc_get_counts(matrix, &counts));
  return counts;
}

void expect_same_products(Mat ours, Mat plain, Through through, OnGpu on_gpu) {
  if (!uses_cusparse()) on_gpu = OnGpu::both_are_right;
  const Csr<PetscScalar> whole = gather(plain);
  const std::int64_t before = counts_of(ours).products;
  std::int64_t calls = 0;
  for (const bool transposes : {false, true}) {
    const auto applied = validation::apply_op(whole.view(), transposes ? Op::transpose : Op::none);
    const OwnedVec x = make_vector(plain, transposes, 1);
    const OwnedVec y = make_vector(plain, !transposes, 2);
    const std::vector<PetscScalar> whole_x = gather(x);
    const std::vector<PetscScalar> whole_y = gather(y);
    for (const Addend addend : {Addend::none, Addend::apart, Addend::in_place}) {
      SCOPED_TRACE(testing::Message() << "rank " << rank() << ", transposes " << transposes
                                      << ", addend " << static_cast<int>(addend));
      const PetscScalar beta = addend == Addend::none ? 0 : 1;
      const validation::Reference<PetscScalar> reference(applied.view(), whole_x, whole_y, 1, beta);
      const auto actual = product(ours, transposes, addend, x, y);
      const auto peer = product(plain, transposes, addend, x, y);
      expect_close(reference, actual, peer, on_gpu);
      ++calls;
    }
  }
  const std::int64_t expected =
      through == Through::bitspmv ? before + calls * std::ssize(blocks_of(ours)) : 0;
  EXPECT_EQ(counts_of(ours).products, expected);
}

Twins::Twins(const std::function<OwnedMat()>& make, const bitspmv_build_options& options)
    : ours(make()), plain(make()) {
  ok(bitspmv_petsc_attach(ours, &options));
}

void Twins::expect_same_after(const std::function<void(Mat)>& change, Through through) const {
  expect_same();
  const Csr<PetscScalar> before = gather(plain);
  change(ours);
  change(plain);
  const Csr<PetscScalar> after = gather(plain);
  EXPECT_TRUE(after.values != before.values || after.columns != before.columns ||
              after.offsets != before.offsets)
      << "the change left the matrix as it was";
  expect_same(through);
}

}  // namespace bitspmv::test
