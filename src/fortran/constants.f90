! The constants of bitspmv.h. A test compares the two files.
module bitspmv_detail_constants
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private :: c_int

  integer(c_int), parameter :: &
    BITSPMV_OK = 0, BITSPMV_ERROR_BAD_INPUT = 1, BITSPMV_ERROR_OUT_OF_MEMORY = 2, &
    BITSPMV_ERROR_GPU = 3, BITSPMV_ERROR_INTERNAL = 4
  integer(c_int), parameter :: &
    BITSPMV_F64 = 0, BITSPMV_F32 = 1, BITSPMV_COMPLEX_F64 = 2, BITSPMV_COMPLEX_F32 = 3
  integer(c_int), parameter :: BITSPMV_INT32 = 0, BITSPMV_INT64 = 1
  integer(c_int), parameter :: BITSPMV_CSR = 0, BITSPMV_CSC = 1, BITSPMV_COO = 2
  integer(c_int), parameter :: BITSPMV_GENERAL = 0, BITSPMV_SYMMETRIC = 1, BITSPMV_HERMITIAN = 2
  integer(c_int), parameter :: BITSPMV_DEVICE_CPU = 0, BITSPMV_DEVICE_CUDA = 1
  integer(c_int), parameter :: BITSPMV_CURRENT_GPU = -1
  integer(c_int), parameter :: &
    BITSPMV_BLOCKS_AUTOMATIC = 0, BITSPMV_BLOCKS_TILE = 1, BITSPMV_BLOCKS_BAND = 2, &
    BITSPMV_BLOCKS_SEGMENT = 3
  integer(c_int), parameter :: BITSPMV_ACCUMULATE_SEGMENTED = 0, BITSPMV_ACCUMULATE_ATOMIC = 1
  integer(c_int), parameter :: BITSPMV_OP_NONE = 0, BITSPMV_OP_TRANSPOSE = 1, BITSPMV_OP_ADJOINT = 2
  integer(c_int), parameter :: BITSPMV_ORDER_ROW_MAJOR = 0, BITSPMV_ORDER_COLUMN_MAJOR = 1
  integer(c_int), parameter :: &
    BITSPMV_STORAGE_FULL = 0, BITSPMV_STORAGE_FP32 = 1, BITSPMV_STORAGE_TABLE = 2, &
    BITSPMV_STORAGE_UNIFORM = 3
end module
