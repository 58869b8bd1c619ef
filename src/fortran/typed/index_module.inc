! The body of the module for one kind of index: ELEMENT, which C calls ELEMENT_TYPE.
  use, intrinsic :: iso_c_binding
  use bitspmv_detail_constants
  use bitspmv_detail_gpu_memory
  use bitspmv_detail_sections
  use bitspmv_detail_status
  implicit none
  private
  public :: described, bitspmv_gpu_copy

  interface described
    module procedure described_vector, described_block
  end interface
  interface bitspmv_gpu_copy
    module procedure gpu_copy_vector, gpu_copy_block
  end interface

contains

#include "arrays.inc"

#undef ELEMENT
#undef ELEMENT_TYPE
