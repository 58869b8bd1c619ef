find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

# bitspmv_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [LABEL <label>])
# builds tests/<name> in the build folder and gives ctest each of its cases, so that a skipped one
# shows as skipped. The cases are listed when ctest starts: building never runs a test program.
function(bitspmv_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  bitspmv_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(arg_LABEL)
    set(labelled TEST_PREFIX ${arg_LABEL}. PROPERTIES LABELS ${arg_LABEL})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       ${labelled})
endfunction()

bitspmv_add_test(bitspmv-unit-tests SOURCES unit/error_bound_test.cpp LIBRARIES bitspmv)

# The emulator's threads wait on futexes.
if(LINUX)
  add_subdirectory(emulator)
endif()

foreach(part reader cli bench)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt
     AND (BITSPMV_BUILD_PROGRAMS OR part STREQUAL reader))
    add_subdirectory(${part})
  endif()
endforeach()
