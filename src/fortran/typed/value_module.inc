! The body of the module for one type of value: ELEMENT, which C calls ELEMENT_TYPE. Its procedures
! describe their arrays and hand on. Generic names of several modules merge where all are used.
  use, intrinsic :: iso_c_binding
  use bitspmv_detail_arguments
  use bitspmv_detail_building
  use bitspmv_detail_constants
  use bitspmv_detail_gpu_memory
  use bitspmv_detail_handles
  use bitspmv_detail_int32, only: described
  use bitspmv_detail_int64, only: described
  use bitspmv_detail_products
  use bitspmv_detail_queries, only: bitspmv_info, size_export, export, read_diagonal
  use bitspmv_detail_sections
  use bitspmv_detail_status
  implicit none
  private
  public :: bitspmv_create, bitspmv_update_values, bitspmv_to_csr, bitspmv_diagonal
  public :: bitspmv_multiply, bitspmv_multiply_dot, bitspmv_residual, bitspmv_multiply_many
  public :: bitspmv_relax, bitspmv_gpu_copy

  interface described
    module procedure described_vector, described_block
  end interface
  interface bitspmv_create
    module procedure create_32_32, create_32_64, create_64_32, create_64_64
  end interface
  interface bitspmv_update_values
    module procedure typed_update_values
  end interface
  interface bitspmv_to_csr
    module procedure to_csr_32_32, to_csr_32_64, to_csr_64_32, to_csr_64_64
  end interface
  interface bitspmv_diagonal
    module procedure typed_diagonal
  end interface
  interface bitspmv_multiply
    module procedure typed_multiply
  end interface
  interface bitspmv_multiply_dot
    module procedure typed_multiply_dot
  end interface
  interface bitspmv_residual
    module procedure typed_residual
  end interface
  interface bitspmv_multiply_many
    module procedure typed_multiply_many
  end interface
  interface bitspmv_relax
    module procedure typed_relax
  end interface
  interface bitspmv_gpu_copy
    module procedure gpu_copy_vector, gpu_copy_block
  end interface

contains

#include "arrays.inc"
#include "products.inc"
#include "values.inc"

#define IA_KIND c_int32_t
#define JA_KIND c_int32_t
#define CREATE create_32_32
#define TO_CSR to_csr_32_32
#include "indexed.inc"

#define IA_KIND c_int32_t
#define JA_KIND c_int64_t
#define CREATE create_32_64
#define TO_CSR to_csr_32_64
#include "indexed.inc"

#define IA_KIND c_int64_t
#define JA_KIND c_int32_t
#define CREATE create_64_32
#define TO_CSR to_csr_64_32
#include "indexed.inc"

#define IA_KIND c_int64_t
#define JA_KIND c_int64_t
#define CREATE create_64_64
#define TO_CSR to_csr_64_64
#include "indexed.inc"

#undef ELEMENT
#undef ELEMENT_TYPE
