target_sources(bitspmv_core PRIVATE
  avx2_kernels.cpp
  avx512_kernels.cpp
  cpu_backend.cpp
  half_kernels.cpp
  plain_kernels.cpp
  scatter_kernels.cpp
  shares.cpp)
# Under AddressSanitizer the kernels are not flattened, and at -Og each step would be a call.
if(BITSPMV_SANITIZE MATCHES address)
  set_source_files_properties(avx2_kernels.cpp avx512_kernels.cpp half_kernels.cpp
                              plain_kernels.cpp
                              TARGET_DIRECTORY bitspmv_core PROPERTIES COMPILE_OPTIONS -O1)
endif()
