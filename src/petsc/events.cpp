#include "petsc/events.hpp"

#include <petscmat.h>

#include <cstddef>
#include <iterator>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {
namespace {

constexpr const char* names[] = {"BitspmvMult", "BitspmvMatMult", "BitspmvRelax", "BitspmvBuild",
                                 "BitspmvUpdate"};
PetscLogEvent numbers[std::size(names)];
bool are_registered = false;

// A program may initialise PETSc again.
PetscErrorCode forget_events() {
  are_registered = false;
  return PetscErrorCode{};
}

// All at once, because -log_view matches the ranks' events by their numbers.
PetscLogEvent number_of(Event event) {
  if (!are_registered) {
    for (std::size_t i = 0; i < std::size(names); ++i) {
      check(PetscLogEventRegister(names[i], MAT_CLASSID, &numbers[i]));
    }
    check(PetscRegisterFinalize(forget_events));
    are_registered = true;
  }
  return numbers[static_cast<std::size_t>(event)];
}

}  // namespace

// With no object, -log_sync waits for no other rank, which may have nothing to build.
Logged::Logged(Event event) : event_(number_of(event)) {
  check(PetscLogEventBegin(event_, nullptr, nullptr, nullptr, nullptr));
}

Logged::~Logged() {
  static_cast<void>(PetscLogEventEnd(event_, nullptr, nullptr, nullptr, nullptr));
}

}  // namespace bitspmv::petsc
