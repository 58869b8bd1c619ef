if(NOT TARGET bitspmv_cli)
  return()
endif()

bitspmv_add_test(bitspmv-cli-tests SOURCES cli_test.cpp LIBRARIES bitspmv GTest::gmock)
target_compile_definitions(bitspmv-cli-tests PRIVATE BITSPMV_PROGRAM="$<TARGET_FILE:bitspmv_cli>")
add_dependencies(bitspmv-cli-tests bitspmv_cli)
