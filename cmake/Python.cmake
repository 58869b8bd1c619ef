# Finds Python and its nanobind. -DPython_EXECUTABLE=… chooses the interpreter.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED)
set(bitspmv_python_dir ${PROJECT_BINARY_DIR}/python)

function(bitspmv_configure_python_module target)
  bitspmv_configure_target(${target})
  target_include_directories(${target} SYSTEM PRIVATE ${NB_DIR}/include ${Python_INCLUDE_DIRS})
  # Another module in the process may hold another bitspmv, or another CUDA runtime.
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
endfunction()
