# The cases and the cuSPARSE baseline, which need neither Eigen nor Google Benchmark.
add_library(bitspmv_bench_cases STATIC cases/companions.cpp cases/distinct_names.cpp
                                       cases/field.cpp cases/inputs.cpp cases/suites.cpp)
bitspmv_configure_target(bitspmv_bench_cases)
target_link_libraries(bitspmv_bench_cases PUBLIC bitspmv_generators)
if(BITSPMV_HAS_CUDA)
  target_sources(bitspmv_bench_cases PRIVATE baselines/cusparse.cpp baselines/spmm.cpp
                                             testbeds/gpu.cpp testbeds/kernels.cu)
  target_link_libraries(bitspmv_bench_cases PUBLIC CUDA::cusparse CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_definitions(bitspmv_bench_cases PUBLIC BITSPMV_BENCH_HAS_CUDA)
endif()

find_package(benchmark QUIET)
find_path(BITSPMV_EIGEN_INCLUDE_DIR Eigen/SparseCore PATH_SUFFIXES eigen3
          DOC "The folder that holds Eigen's headers")
if(NOT benchmark_FOUND OR NOT BITSPMV_EIGEN_INCLUDE_DIR OR NOT TARGET bitspmv_program_headers)
  message(WARNING "bitspmv-bench is left out: it needs Google Benchmark, Eigen, CLI11 and "
                  "nlohmann/json")
  return()
endif()

set(BITSPMV_EIGEN_FLAGS "-O3 -march=native" CACHE STRING "Compiler options for the Eigen baseline")
separate_arguments(eigen_flags NATIVE_COMMAND "${BITSPMV_EIGEN_FLAGS}")
add_library(bitspmv_bench_eigen STATIC baselines/eigen.cpp)
bitspmv_configure_target(bitspmv_bench_eigen)
target_include_directories(bitspmv_bench_eigen SYSTEM PRIVATE ${BITSPMV_EIGEN_INCLUDE_DIR})
# g++ 12 wrongly warns of its own AVX-512 intrinsics where Eigen inlines them.
target_compile_options(bitspmv_bench_eigen PRIVATE ${eigen_flags}
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# With AVX-512, Eigen 3.4.0 reads a complex float as a double.
if(BITSPMV_SANITIZE MATCHES undefined)
  target_compile_options(bitspmv_bench_eigen PRIVATE -fno-sanitize=alignment)
endif()
target_compile_definitions(bitspmv_bench_eigen PRIVATE BITSPMV_EIGEN_FLAGS="${BITSPMV_EIGEN_FLAGS}")
find_package(OpenMP QUIET COMPONENTS CXX)
# ThreadSanitizer cannot see libgomp's barriers.
if(OpenMP_CXX_FOUND AND NOT BITSPMV_SANITIZE MATCHES thread)
  target_link_libraries(bitspmv_bench_eigen PRIVATE OpenMP::OpenMP_CXX)
endif()

# All of the program but main(), for the tests.
add_library(bitspmv_bench STATIC
  baselines/mkl.cpp
  baselines/own_kernel.cpp
  heat.cpp
  jobs.cpp
  many/dense_validator.cpp
  many/measure.cpp
  measure.cpp
  options.cpp
  report/csv.cpp
  report/from_json.cpp
  report/grid.cpp
  report/json.cpp
  report/solver_text.cpp
  report/text.cpp
  results.cpp
  resume.cpp
  run.cpp
  solver/checks.cpp
  solver/measure.cpp
  solver/relax_check.cpp
  solver/results.cpp
  solver/steps.cpp
  solver/textbook_cg.cpp
  station.cpp
  testbeds/cpu.cpp
  testbeds/timing.cpp
  validation/validator.cpp
  worker.cpp)
bitspmv_configure_target(bitspmv_bench)
target_link_libraries(bitspmv_bench PUBLIC bitspmv_bench_cases
                                    PRIVATE benchmark::benchmark bitspmv_bench_eigen
                                            bitspmv_program_headers ${CMAKE_DL_LIBS})
if(BITSPMV_HAS_CUDA)
  target_sources(bitspmv_bench PRIVATE many/dense_tasks.cu solver/cg.cpp solver/cg_kernels.cu
                                       solver/cublas_update.cpp)
  target_link_libraries(bitspmv_bench PRIVATE CUDA::cublas)
endif()

add_executable(bitspmv-bench main.cpp)
bitspmv_configure_target(bitspmv-bench)
target_link_libraries(bitspmv-bench PRIVATE bitspmv_bench)
