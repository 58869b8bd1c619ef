// The functions of bitspmv/interop/petsc.h.
#include <memory>
#include <utility>

#include "bitspmv/interop/petsc.h"
#include "c/conversions.hpp"
#include "petsc/errors.hpp"
#include "petsc/products.hpp"
#include "petsc/registry.hpp"
#include "petsc/solvers.hpp"

using namespace bitspmv;
using namespace bitspmv::petsc;

PetscErrorCode bitspmv_petsc_attach(Mat matrix, const bitspmv_build_options* options) {
  return guarded(__func__, [&] {
    PetscBool is_assembled = PETSC_FALSE;
    check(MatAssembled(c::non_null(matrix, "matrix"), &is_assembled));
    if (is_assembled == PETSC_FALSE) {
      refuse(PETSC_ERR_ARG_WRONGSTATE, "the matrix is not assembled");
    }
    if (const auto obstacle = obstacle_in(matrix)) refuse(obstacle->code, obstacle->cause);

    auto attachment =
        std::make_unique<Attachment>(std::make_shared<Account>(matrix_settings(options)));
    attachment->prepare(matrix, blocks_of(matrix), Attachment::Use::products);
    attach(matrix, std::move(attachment));
  });
}

PetscErrorCode bitspmv_petsc_attach_solver(KSP solver, const bitspmv_build_options* options) {
  return guarded(__func__, [&] {
    const auto settings = std::make_shared<const Settings>(
        solver_settings(PetscObjectComm(as_object(c::non_null(solver, "solver"))), options));
    check_options(*settings);
    attach_solver(solver, settings);
  });
}

PetscErrorCode bitspmv_petsc_detach(Mat matrix) {
  return guarded(__func__, [&] { detach(c::non_null(matrix, "matrix")); });
}

PetscErrorCode bitspmv_petsc_get_counts(Mat matrix, bitspmv_petsc_counts* counts) {
  return guarded(__func__, [&] {
    bitspmv_petsc_counts ours = BITSPMV_PETSC_COUNTS_INIT;
    if (is_attached(c::non_null(matrix, "matrix"))) ours = attachment_of(matrix).account()->counts;
    c::write_struct(counts, ours, "counts");
  });
}
