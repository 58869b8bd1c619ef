# A CUDA runtime on host threads. Its headers come first, so that they hide the real ones.
add_library(bitspmv_emulator STATIC contexts.cpp device.cpp fibers.cpp grid.cpp memory.cpp
                                    streams.cpp)
bitspmv_configure_target(bitspmv_emulator)
target_include_directories(bitspmv_emulator BEFORE PUBLIC include)
target_link_libraries(bitspmv_emulator PUBLIC Threads::Threads)
if(BITSPMV_SANITIZE)
  string(REPLACE "," ";" told ${BITSPMV_SANITIZE})
  list(TRANSFORM told REPLACE "^address$" BITSPMV_TELL_ASAN)
  list(TRANSFORM told REPLACE "^thread$" BITSPMV_TELL_TSAN)
  list(FILTER told INCLUDE REGEX BITSPMV)
  set_source_files_properties(fibers.cpp PROPERTIES COMPILE_DEFINITIONS "${told}"
                              COMPILE_OPTIONS "-fno-sanitize=all;-O2" SKIP_PRECOMPILE_HEADERS ON)
endif()

# The whole library, with its real CUDA back end compiled as C++ against that runtime.
add_library(bitspmv_emulated STATIC ${BITSPMV_CUDA_SOURCES})
bitspmv_configure_target(bitspmv_emulated)
target_include_directories(bitspmv_emulated BEFORE PRIVATE include)
target_link_libraries(bitspmv_emulated PUBLIC bitspmv_emulator PRIVATE bitspmv_core)
set_source_files_properties(${BITSPMV_CUDA_SOURCES} PROPERTIES LANGUAGE CXX)
# Kernels have nvcc's pragmas, and load records as words, which nvcc allows.
target_compile_options(bitspmv_emulated PRIVATE -Wno-unknown-pragmas -fno-strict-aliasing)
# Its time goes on switching fibers, so more optimisation would only lengthen the build.
if(NOT BITSPMV_SANITIZE)
  target_compile_options(bitspmv_emulated PRIVATE -O1)
endif()

bitspmv_add_test(bitspmv-emulator-self-tests SOURCES emulator_test.cpp LIBRARIES bitspmv_emulator)

# The Python package's own kernel.
set(gradient ${PROJECT_SOURCE_DIR}/src/python/gradient/on_gpu.cu)
set_source_files_properties(${gradient} PROPERTIES LANGUAGE CXX SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "-Wno-unknown-pragmas;-fno-strict-aliasing")
bitspmv_add_test(bitspmv-emulated-gradient-tests SOURCES pattern_gradient_test.cpp ${gradient}
                 LIBRARIES bitspmv_emulated)
target_include_directories(bitspmv-emulated-gradient-tests BEFORE PRIVATE include)
