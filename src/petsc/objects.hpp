// Ownership of PETSc's objects, and of what this library keeps with them.
#pragma once

#include <petscsys.h>

#include <memory>
#include <type_traits>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {

template <class Handle>
PetscObject as_object(Handle handle) {
  return reinterpret_cast<PetscObject>(handle);
}

template <class Handle>
[[nodiscard]] bool has_type(Handle handle, const char* type) {
  PetscBool answer = PETSC_FALSE;
  check(PetscObjectTypeCompare(as_object(handle), type, &answer));
  return answer == PETSC_TRUE;
}

/// Differs after every change to an object that PETSc records.
struct Version {
  PetscObjectId id = 0;
  PetscObjectState state = 0;

  bool operator==(const Version&) const = default;
};
[[nodiscard]] Version version_of(PetscObject object);
void raise_state(PetscObject object);

struct DestroyObject {
  template <class Handle>
  void operator()(Handle handle) const {
    PetscObject object = as_object(handle);
    static_cast<void>(PetscObjectDestroy(&object));
  }
};
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, DestroyObject>;

/// What an object owns under a key, until it is destroyed.
class Companion {
 public:
  virtual ~Companion() = default;
};
/// A null companion removes the one that is there.
void set_companion(PetscObject object, const char* key, std::unique_ptr<Companion> companion);
[[nodiscard]] Companion* find_companion(PetscObject object, const char* key);

}  // namespace bitspmv::petsc
