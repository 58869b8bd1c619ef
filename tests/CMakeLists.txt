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

# bitspmv_add_whole_test(<name> <label> <target> [<argument>...])
# gives ctest one run of a program, which exits with `bitspmv_skip_status` to be shown as skipped.
set(bitspmv_skip_status 77)
function(bitspmv_add_whole_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  # Tests ask for more threads than there are cores, where OpenMP's spinning only burns time.
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE ${bitspmv_skip_status}
                                          TIMEOUT 3000 ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# Shows a test that this build cannot have as skipped.
function(bitspmv_skip_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
# The emulator's fibers start through makecontext.
if(LINUX)
  add_subdirectory(emulator)
endif()
add_subdirectory(conformance)
add_subdirectory(reader)
add_subdirectory(fuzz)
add_subdirectory(download)
if(LINUX)
  add_subdirectory(system)
endif()
add_subdirectory(c)
add_subdirectory(fortran)
add_subdirectory(interop)
add_subdirectory(examples)
add_subdirectory(petsc)
if(BITSPMV_INSTALL AND LINUX)
  add_subdirectory(install)
endif()
if(BITSPMV_BUILD_PROGRAMS)
  add_subdirectory(cli)
  add_subdirectory(bench)
endif()
add_subdirectory(release)
