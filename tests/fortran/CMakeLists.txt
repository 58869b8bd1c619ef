# The Fortran module. The program's argument names the device that it tests.
if(NOT BITSPMV_HAS_FORTRAN)
  bitspmv_skip_test(Fortran.cpu "the build has no Fortran")
  return()
endif()

add_library(bitspmv_fortran_cases OBJECT harness.F90 handles_test.f90 refusal_test.f90
                                         typed_test.F90 main.f90)
bitspmv_configure_target(bitspmv_fortran_cases)
target_compile_options(bitspmv_fortran_cases PRIVATE -O0)
if(BITSPMV_SANITIZE)
  # The module is sanitized. The cases would take five times as long to compile.
  target_compile_options(bitspmv_fortran_cases PRIVATE -fno-sanitize=all)
endif()
target_compile_definitions(bitspmv_fortran_cases PRIVATE
  SKIP_STATUS=${bitspmv_skip_status} EXPECTED_VERSION="${PROJECT_VERSION}")
target_link_libraries(bitspmv_fortran_cases PRIVATE bitspmv::fortran)

bitspmv_add_test_program(bitspmv-fortran-tests $<TARGET_OBJECTS:bitspmv_fortran_cases>)
set_target_properties(bitspmv-fortran-tests PROPERTIES LINKER_LANGUAGE Fortran)
target_link_libraries(bitspmv-fortran-tests PRIVATE bitspmv::fortran)
bitspmv_add_whole_test(Fortran.cpu cpu bitspmv-fortran-tests cpu)
bitspmv_add_whole_test(Fortran.gpu gpu bitspmv-fortran-tests gpu)

if(TARGET bitspmv_emulated)
  bitspmv_add_test_program(bitspmv-emulated-fortran-tests $<TARGET_OBJECTS:bitspmv_fortran_cases>
                           $<TARGET_OBJECTS:bitspmv_fortran>)
  set_target_properties(bitspmv-emulated-fortran-tests PROPERTIES LINKER_LANGUAGE Fortran)
  target_link_libraries(bitspmv-emulated-fortran-tests PRIVATE bitspmv_emulated)
  bitspmv_add_whole_test(Fortran.emulated emulated bitspmv-emulated-fortran-tests gpu)
endif()

bitspmv_add_whole_test(Fortran.no_status cpu bitspmv-fortran-tests stop)
set_tests_properties(Fortran.no_status PROPERTIES FAIL_REGULAR_EXPRESSION "went on"
                     PASS_REGULAR_EXPRESSION "bitspmv_multiply: the matrix has not been created")

if(NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU OR NOT LINUX OR BITSPMV_SANITIZE)
  foreach(name allocation threads header)
    bitspmv_skip_test(Fortran.${name} "it needs gfortran on Linux, without sanitizers")
  endforeach()
  return()
endif()

bitspmv_add_test_program(bitspmv-fortran-allocation-test allocation_test.f90)
target_link_libraries(bitspmv-fortran-allocation-test PRIVATE bitspmv::fortran)
target_link_options(bitspmv-fortran-allocation-test PRIVATE LINKER:--wrap=malloc)
bitspmv_add_whole_test(Fortran.allocation cpu bitspmv-fortran-allocation-test)

bitspmv_add_test_program(bitspmv-fortran-threads-test threads_test.f90)
target_compile_options(bitspmv-fortran-threads-test PRIVATE -fopenmp)
target_link_libraries(bitspmv-fortran-threads-test PRIVATE bitspmv::fortran -fopenmp)
bitspmv_add_whole_test(Fortran.threads cpu bitspmv-fortran-threads-test)

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  bitspmv_add_whole_test(Fortran.header cpu
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/header_test.py ${CMAKE_Fortran_COMPILER}
    $<TARGET_PROPERTY:bitspmv_fortran,Fortran_MODULE_DIRECTORY>)
else()
  bitspmv_skip_test(Fortran.header "it needs Python 3.9")
endif()
