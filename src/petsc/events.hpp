// This library's lines in PETSc's -log_view.
#pragma once

#include <petscsys.h>

namespace bitspmv::petsc {

enum class Event { multiply, multiply_many, relax, build, update };

/// Logs its own lifetime.
class Logged {
 public:
  explicit Logged(Event event);
  Logged(const Logged&) = delete;
  Logged& operator=(const Logged&) = delete;
  ~Logged();

 private:
  PetscLogEvent event_;
};

}  // namespace bitspmv::petsc
