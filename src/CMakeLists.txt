# Everything but the CUDA back end. The tests link it a second time, with that back end on host
# threads.
add_library(bitspmv_core OBJECT
  contents.cpp
  many_products.cpp
  matrix.cpp
  products.cpp
  support/forks.cpp
  support/host_memory.cpp
  support/instruction_set.cpp
  support/parallel.cpp
  support/team_pool.cpp)
bitspmv_configure_target(bitspmv_core)
set_target_properties(bitspmv_core PROPERTIES POSITION_INDEPENDENT_CODE ON)

find_package(Threads REQUIRED)
target_link_libraries(bitspmv_core PRIVATE Threads::Threads)
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  # At the end of this file, when the target has all its sources.
  cmake_language(DEFER CALL bitspmv_use_openmp bitspmv_core)
endif()
add_subdirectory(c)
add_subdirectory(cpu)
add_subdirectory(format)
add_subdirectory(io)

include(cuda/sources.cmake)
set(BITSPMV_CUDA_SOURCES ${BITSPMV_CUDA_SOURCES} PARENT_SCOPE)
if(BITSPMV_HAS_CUDA)
  add_library(bitspmv_gpu OBJECT ${BITSPMV_CUDA_SOURCES})
  target_link_libraries(bitspmv_gpu PRIVATE CUDA::cudart_static)
else()
  add_library(bitspmv_gpu OBJECT cuda/absent.cpp)
endif()
bitspmv_configure_target(bitspmv_gpu)
set_target_properties(bitspmv_gpu PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Both libraries are made of the same objects.
function(bitspmv_add_library name type)
  add_library(${name} ${type})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME bitspmv LINKER_LANGUAGE CXX)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${name} INTERFACE cxx_std_20)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:bitspmv_core>
                                        $<BUILD_INTERFACE:bitspmv_gpu>)
endfunction()

# The programs and the tests link this one, since the shared library hides the internals.
bitspmv_add_library(bitspmv STATIC)
add_library(bitspmv::static ALIAS bitspmv)

# bitspmv::bitspmv without its demand for C++20.
add_library(bitspmv_c INTERFACE)
add_library(bitspmv::c ALIAS bitspmv_c)
target_include_directories(bitspmv_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(bitspmv_c INTERFACE $<LINK_ONLY:bitspmv::bitspmv>)

if(NOT BUILD_SHARED_LIBS)
  add_library(bitspmv::bitspmv ALIAS bitspmv)
  return()
endif()

bitspmv_add_library(bitspmv_shared SHARED)
add_library(bitspmv::bitspmv ALIAS bitspmv_shared)
set_target_properties(bitspmv_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/exports.map.in ${exports} @ONLY)
  target_link_options(bitspmv_shared PRIVATE LINKER:--version-script=${exports})
  set_target_properties(bitspmv_shared PROPERTIES LINK_DEPENDS ${exports})
  # The threads of its pool would outlive a dlclose.
  target_link_options(bitspmv_shared PRIVATE LINKER:-z,nodelete)
  # Clang leaves a sanitizer's runtime to the program.
  if(NOT BITSPMV_SANITIZE)
    target_link_options(bitspmv_shared PRIVATE LINKER:--no-undefined)
  endif()
endif()
