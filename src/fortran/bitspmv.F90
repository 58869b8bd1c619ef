! The Fortran interface, in Fortran 2018 over bitspmv.h. This is the only file to compile.
! The modules bitspmv_detail_... are not part of the interface.

#include "constants.f90"
#include "c_interface.f90"
#include "messages.f90"
#include "status.f90"
#include "arguments.f90"
#include "sections.f90"
#include "tickets.f90"
#include "handles.f90"
#include "building.f90"
#include "products.f90"
#include "queries.f90"
#include "gpu_memory.f90"
#include "typed/modules.inc"

module bitspmv
  use bitspmv_detail_constants
  use bitspmv_detail_status, only: bitspmv_status
  use bitspmv_detail_handles, only: bitspmv_matrix, bitspmv_destroy, bitspmv_workspace, &
                                    bitspmv_workspace_create, bitspmv_workspace_destroy
  use bitspmv_detail_building, only: bitspmv_build_options, bitspmv_create_from_file, &
                                     bitspmv_prepare_transpose, bitspmv_prepare_vectors
  use bitspmv_detail_queries, only: bitspmv_info, bitspmv_get_info, bitspmv_range, &
                                    bitspmv_get_range, bitspmv_version
  use bitspmv_detail_gpu_memory, only: bitspmv_gpu_count, bitspmv_gpu_allocate, bitspmv_gpu_free
  use bitspmv_detail_int32, only: bitspmv_gpu_copy
  use bitspmv_detail_int64, only: bitspmv_gpu_copy
  ! These give the generic procedures that typed/value_module.inc lists.
  use bitspmv_detail_f64
  use bitspmv_detail_f32
  use bitspmv_detail_complex_f64
  use bitspmv_detail_complex_f32
  implicit none
  ! An index array's kind says which it is.
  private :: BITSPMV_INT32, BITSPMV_INT64
end module
