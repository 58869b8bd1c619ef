if(NOT BITSPMV_HAS_PETSC)
  bitspmv_skip_test(Petsc "the build has no PETSc")
  return()
endif()
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPIEXEC_EXECUTABLE)
  bitspmv_skip_test(Petsc "mpiexec is missing")
  return()
endif()

# Open MPI refuses root and more ranks than cores. Its ranks would spin, and those of tests that run
# side by side would be bound to the same cores.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
  # MPI's plug-ins leak, and are unloaded before a suppression could name them.
  ASAN_OPTIONS=detect_leaks=0)

# bitspmv_add_mpi_test(<name> <label> <ranks> <target> [<argument>...])
function(bitspmv_add_mpi_test name label ranks target)
  bitspmv_add_whole_test(Petsc.${name} ${label} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                         ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${ARGN})
  set_property(TEST Petsc.${name} APPEND PROPERTY ENVIRONMENT ${mpi_environment})
  # PETSc lists what it has not freed, and that covers every matrix.
  set_tests_properties(Petsc.${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 600
                       FAIL_REGULAR_EXPRESSION "\\[ *[0-9]+\\] ?[0-9]+ bytes")
endfunction()

add_library(bitspmv_petsc_cases OBJECT
  changes_test.cpp
  dense_test.cpp
  device_test.cpp
  lifetime_test.cpp
  main.cpp
  matrices.cpp
  multigrid_test.cpp
  products_test.cpp
  refusal_test.cpp
  reuse_test.cpp
  smoother_test.cpp
  solvers_test.cpp
  twins.cpp)
bitspmv_configure_target(bitspmv_petsc_cases)
target_compile_options(bitspmv_petsc_cases PRIVATE -O0)
target_compile_definitions(bitspmv_petsc_cases PRIVATE BITSPMV_SKIP_STATUS=${bitspmv_skip_status})
target_link_libraries(bitspmv_petsc_cases PUBLIC GTest::gtest bitspmv::petsc_dependencies)

bitspmv_add_test_program(bitspmv-petsc-tests)
target_link_libraries(bitspmv-petsc-tests PRIVATE bitspmv_petsc_cases bitspmv_petsc_objects bitspmv)
set(arguments --gtest_brief=1 -malloc_dump)
foreach(ranks 1 2 3)
  bitspmv_add_mpi_test(cpu_${ranks} cpu ${ranks} bitspmv-petsc-tests cpu ${arguments})
endforeach()
bitspmv_add_mpi_test(gpu gpu 3 bitspmv-petsc-tests gpu ${arguments})
file(STRINGS ${BITSPMV_PETSC_CONFIGURATION} petsc_has_cuda REGEX "define PETSC_HAVE_CUDA ")
if(petsc_has_cuda)
  foreach(ranks 1 2)
    bitspmv_add_mpi_test(cusparse_${ranks} gpu ${ranks} bitspmv-petsc-tests cusparse ${arguments}
                         -use_gpu_aware_mpi 0)
  endforeach()
else()
  bitspmv_skip_test(Petsc.cusparse "this PETSc has no CUDA; scripts/test-petsc-gpu gets one")
endif()

if(TARGET bitspmv_emulated)
  bitspmv_add_test_program(bitspmv-emulated-petsc-tests)
  target_link_libraries(bitspmv-emulated-petsc-tests
                        PRIVATE bitspmv_petsc_cases bitspmv_petsc_objects bitspmv_emulated)
  # The emulator is slow, so these are the cases in which the device matters.
  bitspmv_add_mpi_test(emulated emulated 2 bitspmv-emulated-petsc-tests gpu ${arguments}
    --gtest_filter=Products.Banded/*:Products.EveryRow*/even:Products.AnyShape/even:Upkeep.TheOptions*:Smoothing.TwoSteps*/even:Dense.Gaps*/even)
endif()

foreach(ranks 1 2 3)
  set(arguments -malloc_dump)
  if(ranks EQUAL 3)
    list(APPEND arguments -idle_rank)
  endif()
  bitspmv_add_mpi_test(example_poisson_${ranks} cpu ${ranks} example_petsc_solve ${arguments})
  bitspmv_add_mpi_test(example_file_${ranks} cpu ${ranks} example_petsc_solve ${arguments}
                       -file ${PROJECT_SOURCE_DIR}/matrices/grid5-56.mtx -pc_type bjacobi)
endforeach()

if(BUILD_SHARED_LIBS)
  bitspmv_add_test_program(bitspmv-petsc-unaware unaware.cpp)
  target_link_libraries(bitspmv-petsc-unaware PRIVATE bitspmv::petsc_dependencies)
  function(bitspmv_add_plugin_test name label ranks)
    bitspmv_add_whole_test(Petsc.${name} ${label} ${CMAKE_CURRENT_SOURCE_DIR}/check-plugin
      $<TARGET_LINKER_FILE:bitspmv_petsc> ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
      $<TARGET_FILE:bitspmv-petsc-unaware> ${ARGN})
    set_property(TEST Petsc.${name} APPEND PROPERTY ENVIRONMENT ${mpi_environment})
  endfunction()
  foreach(ranks 1 3)
    bitspmv_add_plugin_test(plugin_${ranks} cpu ${ranks})
  endforeach()
  if(petsc_has_cuda)
    foreach(ranks 1 2)
      bitspmv_add_plugin_test(cusparse_plugin_${ranks} gpu ${ranks} -dm_mat_type aijcusparse
                              -dm_vec_type cuda -use_gpu_aware_mpi 0)
    endforeach()
  endif()
else()
  bitspmv_skip_test(Petsc.plugin "the build has no shared libraries")
endif()

if(TARGET bitspmv-petsc-bench)
  bitspmv_add_mpi_test(bench cpu 2 bitspmv-petsc-bench grid27:9 hex3:5,random)
  bitspmv_add_mpi_test(bench_solve cpu 2 bitspmv-petsc-bench --solve gamg grid7:16)
endif()
