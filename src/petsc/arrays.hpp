// Views of the numbers that products read and write, on the host or on PETSc's GPU.
#pragma once

#include <petscsys.h>

#include <span>

namespace bitspmv::petsc {

enum class Memory { host, gpu };

template <class T>
struct Array {
  std::span<T> elements;
  Memory memory = Memory::host;
};
using Input = Array<const PetscScalar>;
using Output = Array<PetscScalar>;

/// Vectors that start `stride` elements apart.
template <class T>
struct Columns {
  Array<T> array;
  PetscInt rows = 0;
  PetscInt count = 0;
  PetscInt stride = 0;
};

/// Compressed rows in arrays that belong to someone else.
struct CsrArrays {
  PetscInt cols = 0;
  std::span<const PetscInt> offsets;  ///< always on the host
  std::span<const PetscInt> columns;
  std::span<const PetscScalar> values;
  Memory memory = Memory::host;
  const PetscInt* gpu_offsets = nullptr;  ///< a copy of `offsets`, if there is one
};

}  // namespace bitspmv::petsc
