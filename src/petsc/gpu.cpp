#include "petsc/gpu.hpp"

#include <cstddef>

#include "petsc/errors.hpp"

#ifdef BITSPMV_PETSC_HAS_GPU
#include <petsc/private/vecimpl.h>
#include <petscdevice.h>

namespace bitspmv::petsc::gpu {
namespace {

PetscDeviceContext context() {
  PetscDeviceContext current = nullptr;
  check(PetscDeviceContextGetCurrentContext(&current));
  return current;
}

std::span<const PetscInt> host_offsets_of(Mat block) {
  PetscInt rows = 0;
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  PetscBool is_done = PETSC_FALSE;
  check(MatGetRowIJ(block, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
  if (is_done == PETSC_FALSE) refuse(PETSC_ERR_SUP, "PETSc gave no row offsets for a block");
  // With no shift they are the block's own, and outlast the pair of calls.
  const std::span<const PetscInt> result(offsets, static_cast<std::size_t>(rows) + 1);
  check(MatRestoreRowIJ(block, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
  return result;
}

}  // namespace

int ordinal() {
  PetscDevice device = nullptr;
  check(PetscDeviceContextGetDevice(context(), &device));
  PetscInt id = 0;
  check(PetscDeviceGetDeviceId(device, &id));
  return static_cast<int>(id);
}

bitspmv_stream stream() {
  void* address = nullptr;
  check(PetscDeviceContextGetStreamHandle(context(), &address));
  return *static_cast<bitspmv_stream*>(address);
}

void wait() { check(PetscDeviceContextSynchronize(context())); }

CsrArrays arrays_of(Mat block) {
  CsrArrays csr;
  csr.memory = Memory::gpu;
  check(MatGetLocalSize(block, nullptr, &csr.cols));
  csr.offsets = host_offsets_of(block);
  const auto entries = static_cast<std::size_t>(csr.offsets.back());
  if (entries == 0) return csr;

  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  const PetscScalar* values = nullptr;
  check(MatSeqAIJCUSPARSEGetIJ(block, PETSC_FALSE, &offsets, &columns));
  check(MatSeqAIJCUSPARSEGetArrayRead(block, &values));
  csr.gpu_offsets = offsets;
  csr.columns = {columns, entries};
  csr.values = {values, entries};
  check(MatSeqAIJCUSPARSERestoreArrayRead(block, &values));
  check(MatSeqAIJCUSPARSERestoreIJ(block, PETSC_FALSE, &offsets, &columns));
  return csr;
}

void copy(Vec from, Vec to) { check(from->ops->copy(from, to)); }

void log_start() { check(PetscLogGpuTimeBegin()); }

void log_end(double flops) {
  check(PetscLogGpuTimeEnd());
  check(PetscLogGpuFlops(flops));
}

}  // namespace bitspmv::petsc::gpu
#else

namespace bitspmv::petsc::gpu {
namespace {

[[noreturn]] void refuse_gpu() { refuse(PETSC_ERR_SUP, "this PETSc has no GPU for bitspmv"); }

}  // namespace

int ordinal() { refuse_gpu(); }
bitspmv_stream stream() { refuse_gpu(); }
void wait() { refuse_gpu(); }
CsrArrays arrays_of(Mat /*block*/) { refuse_gpu(); }
void copy(Vec /*from*/, Vec /*to*/) { refuse_gpu(); }
void log_start() { refuse_gpu(); }
void log_end(double /*flops*/) { refuse_gpu(); }

}  // namespace bitspmv::petsc::gpu
#endif
