! One module for each type of array. Fortran has no templates, so the preprocessor repeats a body.

#define ELEMENT integer(c_int32_t)
#define ELEMENT_TYPE BITSPMV_INT32
module bitspmv_detail_int32
#include "index_module.inc"
end module

#define ELEMENT integer(c_int64_t)
#define ELEMENT_TYPE BITSPMV_INT64
module bitspmv_detail_int64
#include "index_module.inc"
end module

#define ELEMENT real(c_double)
#define ELEMENT_TYPE BITSPMV_F64
module bitspmv_detail_f64
#include "value_module.inc"
end module

#define ELEMENT real(c_float)
#define ELEMENT_TYPE BITSPMV_F32
module bitspmv_detail_f32
#include "value_module.inc"
end module

#define ELEMENT complex(c_double_complex)
#define ELEMENT_TYPE BITSPMV_COMPLEX_F64
module bitspmv_detail_complex_f64
#include "value_module.inc"
end module

#define ELEMENT complex(c_float_complex)
#define ELEMENT_TYPE BITSPMV_COMPLEX_F32
module bitspmv_detail_complex_f32
#include "value_module.inc"
end module
