// Inside this library failures are exceptions. They become PETSc's errors before they reach PETSc.
#pragma once

#include <petscsys.h>

#include <string>

#include "bitspmv/bitspmv.h"

namespace bitspmv::petsc {

struct Refusal {
  PetscErrorCode code;
  std::string cause;
};

/// Throws if a call to PETSc failed.
void check(PetscErrorCode code);
/// Throws if a call to bitspmv failed.
void check(bitspmv_status status);
/// Throws what `guarded` reports under one of PETSc's codes.
[[noreturn]] void refuse(PetscErrorCode code, const std::string& cause);

/// Gives the exception that is being handled to PETSc's error handler, and returns its code.
PetscErrorCode report_failure(const char* function) noexcept;

/// Runs the body of a function that PETSc or a C program calls.
template <class Body>
PetscErrorCode guarded(const char* function, const Body& body) noexcept {
  try {
    body();
    return PetscErrorCode{};
  } catch (...) {
    return report_failure(function);
  }
}

}  // namespace bitspmv::petsc
