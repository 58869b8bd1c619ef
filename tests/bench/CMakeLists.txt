bitspmv_add_test(bitspmv-generator-tests SOURCES formats_test.cpp generators_test.cpp
                 LIBRARIES bitspmv_bench_cases)
target_compile_definitions(bitspmv-generator-tests
                           PRIVATE BITSPMV_SAMPLES="${PROJECT_SOURCE_DIR}/matrices")
if(NOT TARGET bitspmv_bench)
  return()
endif()

bitspmv_add_test(bitspmv-bench-tests SOURCES results_test.cpp run_test.cpp LIBRARIES bitspmv_bench)

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
add_test(NAME Chart COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/chart_test.py
                            $<TARGET_FILE:bitspmv-bench>)
if(NOT Python3_FOUND)
  set_tests_properties(Chart PROPERTIES DISABLED ON)
endif()
