// Matrices and vectors that PETSc has on a GPU.
#include <cstddef>
#include <span>
#include <vector>

#include "bitspmv/device_buffer.hpp"
#include "bitspmv/matrix.hpp"
#include "petsc/gpu.hpp"
#include "tests/petsc/twins.hpp"

#ifdef BITSPMV_PETSC_HAS_GPU
#include <petscdevice.h>

namespace bitspmv::test {
namespace {

class OnDevice : public EachLayout {
 protected:
  void SetUp() override {
    if (!uses_cusparse()) GTEST_SKIP() << "this run's matrices are on the host";
  }
};
INSTANTIATE_TEST_SUITE_P(, OnDevice, all_layouts, layout_name);

bool is_only_on_gpu(Vec vector) {
  PetscOffloadMask mask = PETSC_OFFLOAD_UNALLOCATED;
  ok(VecGetOffloadMask(vector, &mask));
  return mask == PETSC_OFFLOAD_GPU;
}

/// With values that are themselves on the GPU.
void set_values_from_gpu(Mat a, const std::vector<PetscScalar>& values, InsertMode mode) {
  const std::size_t bytes = values.size() * sizeof(PetscScalar);
  void* on_gpu = nullptr;
  EXPECT_EQ(bitspmv_gpu_allocate(bytes + 1, petsc::gpu::ordinal(), &on_gpu), BITSPMV_OK);
  EXPECT_EQ(bitspmv_gpu_copy(on_gpu, values.data(), bytes, petsc::gpu::ordinal(), nullptr),
            BITSPMV_OK);
  ok(MatSetValuesCOO(a, static_cast<const PetscScalar*>(on_gpu), mode));
  petsc::gpu::wait();
  bitspmv_gpu_free(on_gpu);
}

OwnedMat from_coordinates(const Recipe& recipe) {
  OwnedMat a = make_matrix(recipe);
  Entries entries = local_entries(a);
  ok(MatSetPreallocationCOO(a, std::ssize(entries.rows), entries.rows.data(),
                            entries.columns.data()));
  set_values_from_gpu(a, entries.values, INSERT_VALUES);
  return a;
}

TEST_P(OnDevice, NewValuesFromCoordinatesAreUpdates) {
  bitspmv_build_options options = device_options();
  options.updatable = 1;
  const Twins twins([&] { return from_coordinates(recipe); }, options);
  const auto blocks = std::ssize(blocks_of(twins.ours));
  int seed = 0;
  for (const InsertMode mode : {INSERT_VALUES, ADD_VALUES}) {
    const Entries entries = local_entries(make_matrix(recipe.with_seed(++seed)));
    twins.expect_same_after([&](Mat a) { set_values_from_gpu(a, entries.values, mode); });
  }
  EXPECT_EQ(counts_of(twins.ours).builds, blocks);
  EXPECT_EQ(counts_of(twins.ours).updates, 2 * blocks);
}

TEST_P(OnDevice, NothingComesToTheHost) {
  const OwnedMat a = from_coordinates(recipe);
  const OwnedVec x = make_vector(a, false, 1);
  const OwnedVec y = make_vector(a, true, 2);
  ok(VecScale(x, 2));
  const PetscLogDouble copies = petsc_gtoc_ct;
  ok(bitspmv_petsc_attach(a, nullptr));
  ok(MatMult(a, x, y));
  ok(MatScale(a, 2));
  ok(MatMultTransposeAdd(a, y, x, x));
  // Without an MPI that knows the GPU, PETSc passes the halo through the host.
  if (ranks() == 1) {
    EXPECT_EQ(petsc_gtoc_ct, copies);
    EXPECT_TRUE(is_only_on_gpu(x) && is_only_on_gpu(y));
  }
  EXPECT_EQ(counts_of(a).products, 2 * std::ssize(blocks_of(a)));
}

TEST_P(OnDevice, HostVectors) {
  const Twins twins(recipe);
  const OwnedMat judge = make_matrix(recipe);
  ok(MatBindToCPU(judge, PETSC_TRUE));
  for (const bool is_bound : {false, true}) {
    // The vectors are made from the second matrix.
    ok(MatSetVecType(judge, is_bound ? VECCUDA : VECSTANDARD));
    ok(MatSetBindingPropagates(judge, is_bound ? PETSC_TRUE : PETSC_FALSE));
    expect_same_products(twins.ours, judge);
  }
}

TEST_P(OnDevice, BindingToTheCpuAndBack) {
  Twins twins(recipe);
  twins.on_gpu = OnGpu::only_ours_is_right;
  for (const PetscBool to_cpu : {PETSC_TRUE, PETSC_FALSE}) {
    twins.expect_same_after([](Mat a) { ok(MatScale(a, 2)); });
    const auto builds = counts_of(twins.ours).builds;
    for (Mat a : {Mat{twins.ours}, Mat{twins.plain}}) ok(MatBindToCPU(a, to_cpu));
    twins.expect_same();
    EXPECT_EQ(counts_of(twins.ours).builds, builds + std::ssize(blocks_of(twins.ours)));
  }
  ok(MatBindToCPU(twins.ours, PETSC_TRUE));
  ok(bitspmv_petsc_detach(twins.ours));
  twins.expect_same(Through::petsc);
}

Csr<PetscScalar> all_ones(PetscInt rows, int cols) {
  Csr<PetscScalar> csr{.rows = rows, .cols = cols, .offsets = {0}};
  for (PetscInt row = 0; row < rows; ++row) {
    for (int column = 0; column < cols; ++column) csr.columns.push_back(column);
    csr.offsets.push_back(std::ssize(csr.columns));
  }
  csr.values.assign(csr.columns.size(), 1);
  return csr;
}

TEST_P(OnDevice, TheProductIsQueuedInTheCurrentStream) {
  if (ranks() > 1) GTEST_SKIP() << "PETSc's halo exchange has streams of its own";
  const Twins twins(recipe);
  const OwnedVec x = make_vector(twins.ours, false, 1);
  const OwnedVec actual = make_vector(twins.ours, true, 2);
  const OwnedVec expected = make_vector(twins.ours, true, 2);
  ok(MatMult(twins.ours, x, actual));
  constexpr int width = 1 << 16;
  const Matrix<PetscScalar> slow(all_ones(recipe.cols, width).view(), {.device = Device::cuda});
  const DeviceBuffer<PetscScalar> ones(std::vector<PetscScalar>(width, 1));

  PetscDeviceContext usual = nullptr;
  ok(PetscDeviceContextGetCurrentContext(&usual));
  Owned<PetscDeviceContext, PetscDeviceContextDestroy> other;
  ok(PetscDeviceContextCreate(other.address()));
  ok(PetscDeviceContextSetStreamType(other, PETSC_STREAM_NONBLOCKING));
  ok(PetscDeviceContextSetUp(other));
  ok(PetscDeviceContextSetCurrentContext(other));
  EXPECT_NE(petsc::gpu::stream(), nullptr);
  // x is still growing, in that stream alone, when MatMult is called.
  PetscScalar* elements = nullptr;
  ok(VecGetArrayAndMemType(x, &elements, nullptr));
  for (int i = 0; i < 2000; ++i) {
    slow.multiply(ones, std::span(elements, recipe.cols),
                  {.beta = 1, .stream = petsc::gpu::stream()});
  }
  ok(VecRestoreArrayAndMemType(x, &elements));
  ok(MatMult(twins.ours, x, actual));
  PetscBool is_idle = PETSC_TRUE;
  ok(PetscDeviceContextQueryIdle(other, &is_idle));
  EXPECT_FALSE(is_idle) << "MatMult waited for the stream";
  petsc::gpu::wait();
  ok(PetscDeviceContextSetCurrentContext(usual));
  ok(MatMult(twins.plain, x, expected));
  EXPECT_EQ(gather(actual), gather(expected));
}

}  // namespace
}  // namespace bitspmv::test
#endif
