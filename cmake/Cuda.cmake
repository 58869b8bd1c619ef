# Enables CUDA as BITSPMV_CUDA asks, and sets BITSPMV_HAS_CUDA.

set(BITSPMV_HAS_CUDA OFF)
# NVIDIA's installers leave the toolkit off the PATH, where CMake would not look.
if(BITSPMV_CUDA AND NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(nvcc_path nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin
               NO_CACHE)
  if(nvcc_path)
    set(ENV{CUDACXX} ${nvcc_path})
  endif()
endif()
if(BITSPMV_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
    if(nvcc_version MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 LESS 12)
      message(WARNING "bitspmv needs CUDA 12 or later, and ${CMAKE_CUDA_COMPILER} is older")
    else()
      set(BITSPMV_HAS_CUDA ON)
    endif()
  endif()
elseif(BITSPMV_CUDA)
  set(BITSPMV_HAS_CUDA ON)
endif()

if(NOT BITSPMV_HAS_CUDA)
  message(STATUS "bitspmv: building without the CUDA back end")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code for each generation from Turing to Hopper, and PTX for later ones.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures")
endif()
enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  # CMake 3.25.1 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
find_package(CUDAToolkit 12.0 REQUIRED)
message(STATUS "bitspmv: CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
