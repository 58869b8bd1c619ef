#include "petsc/objects.hpp"

// For the state counters, which have no public interface in PETSc 3.18.
#include <petsc/private/petscimpl.h>

namespace bitspmv::petsc {
namespace {

#if PETSC_VERSION_GE(3, 23, 0)
// The parameter is the pointer's address, whose declared type varies between releases.
template <class Address>
PetscErrorCode destroy(Address address) {
  delete *static_cast<Companion**>(static_cast<void*>(address));
  return PetscErrorCode{};
}
void set_destructor(PetscContainer container) {
  check(PetscContainerSetCtxDestroy(container, destroy));
}
#else
PetscErrorCode destroy(void* companion) {
  delete static_cast<Companion*>(companion);
  return PetscErrorCode{};
}
void set_destructor(PetscContainer container) {
  check(PetscContainerSetUserDestroy(container, destroy));
}
#endif

}  // namespace

Version version_of(PetscObject object) {
  Version version;
  check(PetscObjectGetId(object, &version.id));
  check(PetscObjectStateGet(object, &version.state));
  return version;
}

void raise_state(PetscObject object) { check(PetscObjectStateIncrease(object)); }

void set_companion(PetscObject object, const char* key, std::unique_ptr<Companion> companion) {
  if (!companion) return check(PetscObjectCompose(object, key, nullptr));
  PetscContainer container = nullptr;
  check(PetscContainerCreate(PETSC_COMM_SELF, &container));
  const Owned<PetscContainer> owner(container);
  set_destructor(container);
  check(PetscContainerSetPointer(container, companion.release()));
  check(PetscObjectCompose(object, key, as_object(container)));
}

Companion* find_companion(PetscObject object, const char* key) {
  PetscObject container = nullptr;
  check(PetscObjectQuery(object, key, &container));
  if (container == nullptr) return nullptr;
  void* companion = nullptr;
  check(PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container), &companion));
  return static_cast<Companion*>(companion);
}

}  // namespace bitspmv::petsc
