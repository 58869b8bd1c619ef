// A vector's elements on this rank, between one of PETSc's pairs of calls.
#pragma once

#include <petscvec.h>

#include <cstddef>
#include <string>

#include "petsc/arrays.hpp"
#include "petsc/errors.hpp"

namespace bitspmv::petsc {

template <class T>
struct Access {
  PetscErrorCode (*get_on_host)(Vec, T**);
  PetscErrorCode (*restore_on_host)(Vec, T**);
  PetscErrorCode (*get_anywhere)(Vec, T**, PetscMemType*);
  PetscErrorCode (*restore_anywhere)(Vec, T**);
};
inline constexpr Access<const PetscScalar> to_read{
    VecGetArrayRead, VecRestoreArrayRead, VecGetArrayReadAndMemType, VecRestoreArrayReadAndMemType};
inline constexpr Access<PetscScalar> to_overwrite{VecGetArrayWrite, VecRestoreArrayWrite,
                                                  VecGetArrayWriteAndMemType,
                                                  VecRestoreArrayWriteAndMemType};
inline constexpr Access<PetscScalar> to_modify{VecGetArray, VecRestoreArray, VecGetArrayAndMemType,
                                               VecRestoreArrayAndMemType};

template <class T>
class Elements {
 public:
  /// A host vector stays on the host, even if the GPU is preferred. A null one has no elements.
  Elements(Vec vector, const Access<T>& access, std::size_t size, Memory preferred)
      : vector_(vector),
        restore_(preferred == Memory::host ? access.restore_on_host : access.restore_anywhere) {
    if (vector == nullptr) return;
    PetscInt actual = 0;
    check(VecGetLocalSize(vector, &actual));
    if (static_cast<std::size_t>(actual) != size) {
      refuse(PETSC_ERR_ARG_SIZ, "a vector has " + std::to_string(actual) +
                                    " elements on this rank, where the matrix needs " +
                                    std::to_string(size));
    }
    T* data = nullptr;
    PetscMemType type = PETSC_MEMTYPE_HOST;
    check(preferred == Memory::host ? access.get_on_host(vector, &data)
                                    : access.get_anywhere(vector, &data, &type));
    array_ = {{data, size}, type == PETSC_MEMTYPE_HOST ? Memory::host : Memory::gpu};
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() {
    T* data = array_.elements.data();
    if (vector_ != nullptr) static_cast<void>(restore_(vector_, &data));
  }

  [[nodiscard]] Array<T> array() const { return array_; }

 private:
  Vec vector_;
  PetscErrorCode (*restore_)(Vec, T**);
  Array<T> array_;
};

}  // namespace bitspmv::petsc
