! The cases that run with each type of value. NUMBER drops the imaginary part for a real type.

#define ELEMENT real(wp)
#define NUMBER(re, im) real(re, wp)
#define CONJUGATE(z) (z)

module f64_cases
#define KIND_OF_PARTS c_double
#define ELEMENT_TYPE BITSPMV_F64
#include "typed/module.inc"
end module

module f32_cases
#define KIND_OF_PARTS c_float
#define ELEMENT_TYPE BITSPMV_F32
#include "typed/module.inc"
end module

#undef ELEMENT
#undef NUMBER
#undef CONJUGATE
#define ELEMENT complex(wp)
#define NUMBER(re, im) cmplx(re, im, wp)
#define CONJUGATE(z) conjg(z)

module complex_f64_cases
#define KIND_OF_PARTS c_double
#define ELEMENT_TYPE BITSPMV_COMPLEX_F64
#include "typed/module.inc"
end module

module complex_f32_cases
#define KIND_OF_PARTS c_float
#define ELEMENT_TYPE BITSPMV_COMPLEX_F32
#include "typed/module.inc"
end module

module typed_test
  use f64_cases, only: run_f64 => run
  use f32_cases, only: run_f32 => run
  use complex_f64_cases, only: run_complex_f64 => run
  use complex_f32_cases, only: run_complex_f32 => run
  implicit none
  private
  public :: run_typed_tests
contains
  subroutine run_typed_tests()
    call run_f64("real(c_double)")
    call run_f32("real(c_float)")
    call run_complex_f64("complex(c_double)")
    call run_complex_f32("complex(c_float)")
  end subroutine
end module
