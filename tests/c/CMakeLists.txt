# The C interface, from C. The program's argument names the device that it tests.
add_library(bitspmv_c_cases OBJECT harness.c interface_test.c many_test.c message_test.c
                                   refusal_test.c)
bitspmv_configure_target(bitspmv_c_cases)
target_compile_definitions(bitspmv_c_cases PRIVATE
  BITSPMV_SKIP_STATUS=${bitspmv_skip_status}
  BITSPMV_EXPECTED_VERSION="${PROJECT_VERSION}"
  BITSPMV_SMALL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/small.mtx")
target_link_libraries(bitspmv_c_cases PUBLIC Threads::Threads)

bitspmv_add_test_program(bitspmv-c-tests)
target_link_libraries(bitspmv-c-tests PRIVATE bitspmv_c_cases bitspmv::bitspmv)
bitspmv_add_whole_test(C.cpu cpu bitspmv-c-tests cpu)
bitspmv_add_whole_test(C.gpu gpu bitspmv-c-tests gpu)

if(TARGET bitspmv_emulated)
  bitspmv_add_test_program(bitspmv-emulated-c-tests)
  target_link_libraries(bitspmv-emulated-c-tests PRIVATE bitspmv_c_cases bitspmv_emulated)
  bitspmv_add_whole_test(C.emulated emulated bitspmv-emulated-c-tests gpu)
endif()
