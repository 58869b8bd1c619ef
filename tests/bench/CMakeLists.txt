bitspmv_add_test(bitspmv-generator-tests SOURCES formats_test.cpp generators_test.cpp
                 LIBRARIES bitspmv_bench_cases)
target_compile_definitions(bitspmv-generator-tests
                           PRIVATE BITSPMV_SAMPLES="${PROJECT_SOURCE_DIR}/matrices")

if(TARGET bitspmv_emulated)
  set(solver ${PROJECT_SOURCE_DIR}/bench/solver)
  set(kernels ${solver}/cg_kernels.cu ${PROJECT_SOURCE_DIR}/bench/many/dense_tasks.cu)
  bitspmv_add_test(bitspmv-cg-kernel-tests
                   SOURCES cg_kernels_test.cpp dense_tasks_test.cpp ${kernels} ${solver}/checks.cpp
                           ${solver}/textbook_cg.cpp
                   LIBRARIES bitspmv_emulated)
  set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
  target_include_directories(bitspmv-cg-kernel-tests BEFORE PRIVATE ../emulator/include)
  target_compile_options(bitspmv-cg-kernel-tests PRIVATE -Wno-unknown-pragmas)
endif()

if(NOT TARGET bitspmv_bench)
  return()
endif()

bitspmv_add_test(bitspmv-bench-tests
                 SOURCES dense_validator_test.cpp results_test.cpp run_test.cpp solver_test.cpp
                 LIBRARIES bitspmv_bench)
add_library(bitspmv_mock_mkl MODULE mock_mkl.cpp)
bitspmv_configure_target(bitspmv_mock_mkl)
add_dependencies(bitspmv-bench-tests bitspmv_mock_mkl)
target_compile_definitions(bitspmv-bench-tests
                           PRIVATE BITSPMV_MOCK_MKL="$<TARGET_FILE:bitspmv_mock_mkl>")

if(TARGET example_own_gpu_kernel)
  add_dependencies(bitspmv-bench-tests example_own_gpu_kernel)
  set(gpu_kernel $<TARGET_FILE:example_own_gpu_kernel>)
endif()
target_compile_definitions(bitspmv-bench-tests PRIVATE BITSPMV_GPU_KERNEL="${gpu_kernel}")
add_library(bitspmv_faulty_kernel MODULE faulty_kernel.cpp)
bitspmv_configure_target(bitspmv_faulty_kernel)

set(bench $<TARGET_FILE:bitspmv-bench>)
set(chart_test ${CMAKE_CURRENT_SOURCE_DIR}/chart_test.py ${bench})
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME Chart.tables COMMAND ${Python3_EXECUTABLE} ${chart_test} Tables)
  add_test(NAME Study COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/study_test.py ${bench}
                              $<TARGET_FILE:example_own_kernel> $<TARGET_FILE:bitspmv_faulty_kernel>)
else()
  bitspmv_skip_test(Chart.tables "there is no Python 3.9")
  bitspmv_skip_test(Study "there is no Python 3.9")
endif()

# The first Python on the path may not see the system's packages, so each is asked to run `probe`.
function(bitspmv_runs_probe result python)
  execute_process(COMMAND ${python} -c "${probe}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# bitspmv_add_python_test(<name> <cache variable> <package> <probe> <script> <argument>...)
function(bitspmv_add_python_test name python package probe)
  get_filename_component(package_python_dir "${Python_EXECUTABLE}" DIRECTORY)
  get_filename_component(python_dir "${Python3_EXECUTABLE}" DIRECTORY)
  find_program(${python} python3 HINTS ${package_python_dir} ${python_dir}
               VALIDATOR bitspmv_runs_probe DOC "A Python with ${package} or later")
  if(${python})
    add_test(NAME ${name} COMMAND ${${python}} ${ARGN})
  else()
    bitspmv_skip_test(${name} "no Python has ${package}")
  endif()
endfunction()

bitspmv_add_python_test(Chart.picture BITSPMV_CHART_PYTHON "matplotlib 3.6"
                        "import matplotlib as m\nm.rcParams['text.parse_math']" ${chart_test} Picture)
bitspmv_add_python_test(Field BITSPMV_FIELD_PYTHON "SciPy 1.8" "from scipy.sparse import csr_array"
                        ${CMAKE_CURRENT_SOURCE_DIR}/field_test.py ${bench})
bitspmv_add_python_test(FitModel BITSPMV_FIELD_PYTHON "SciPy 1.8" "from scipy.sparse import csr_array"
                        ${CMAKE_CURRENT_SOURCE_DIR}/fit_model_test.py ${bench})
