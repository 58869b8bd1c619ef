#include "petsc/errors.hpp"

#include <exception>
#include <new>

#include "bitspmv/error.hpp"

namespace bitspmv::petsc {
namespace {

/// PETSc's handler has seen this one, and only its traceback goes on.
struct Reported {
  PetscErrorCode code;
};

PetscErrorCode code_for(bitspmv_status status) {
  switch (status) {
    case BITSPMV_ERROR_BAD_INPUT:
      return PETSC_ERR_ARG_WRONG;
    case BITSPMV_ERROR_OUT_OF_MEMORY:
      return PETSC_ERR_MEM;
    case BITSPMV_ERROR_GPU:
      return PETSC_ERR_GPU;
    default:
      return PETSC_ERR_LIB;
  }
}

}  // namespace

void check(PetscErrorCode code) {
  if (code != PetscErrorCode{}) throw Reported{code};
}

void check(bitspmv_status status) {
  if (status != BITSPMV_OK) refuse(code_for(status), bitspmv_last_error());
}

void refuse(PetscErrorCode code, const std::string& cause) { throw Refusal{code, cause}; }

PetscErrorCode report_failure(const char* function) noexcept {
  // Only this rank is known to have failed.
  const auto report = [&](PetscErrorCode code, const char* cause) {
    return PetscError(PETSC_COMM_SELF, __LINE__, function, __FILE__, code, PETSC_ERROR_INITIAL,
                      "bitspmv: %s", cause);
  };
  try {
    throw;
  } catch (const Reported& failure) {
    return PetscError(PETSC_COMM_SELF, __LINE__, function, __FILE__, failure.code,
                      PETSC_ERROR_REPEAT, " ");
  } catch (const Refusal& refusal) {
    return report(refusal.code, refusal.cause.c_str());
  } catch (const Error& error) {
    return report(PETSC_ERR_ARG_WRONG, error.what());
  } catch (const std::bad_alloc&) {
    return report(PETSC_ERR_MEM, "out of host memory");
  } catch (const std::exception& error) {
    return report(PETSC_ERR_LIB, error.what());
  } catch (...) {
    return report(PETSC_ERR_LIB, "an unknown exception");
  }
}

}  // namespace bitspmv::petsc
