find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

function(bitspmv_add_test_program name)
  add_executable(${name} ${ARGN})
  bitspmv_configure_target(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # Optimising the tests' own code would take longer than running it.
  target_compile_options(${name} PRIVATE -O0)
endfunction()

# bitspmv_add_test(<name> SOURCES <file>... [LIBRARIES <target>...])
# builds tests/<name> in the build folder and gives ctest each of its cases, so that a skipped one
# shows as skipped. The cases are listed when ctest starts: building never runs a test program.
function(bitspmv_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  bitspmv_add_test_program(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
# The emulator's threads wait on futexes.
if(LINUX)
  add_subdirectory(emulator)
endif()
add_subdirectory(conformance)
add_subdirectory(reader)
if(BITSPMV_BUILD_PROGRAMS)
  add_subdirectory(cli)
  add_subdirectory(bench)
endif()
