# A CUDA runtime on host threads. Its headers come first, so that they hide the real ones.
add_library(bitspmv_emulator STATIC device.cpp grid.cpp memory.cpp streams.cpp)
bitspmv_configure_target(bitspmv_emulator)
target_include_directories(bitspmv_emulator BEFORE PUBLIC include)
target_link_libraries(bitspmv_emulator PUBLIC Threads::Threads)
# That ThreadSanitizer ignores fences is what barrier.hpp relies on.
target_compile_options(bitspmv_emulator PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

bitspmv_add_test(bitspmv-emulator-self-tests SOURCES emulator_test.cpp LIBRARIES bitspmv_emulator)
