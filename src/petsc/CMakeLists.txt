# The tests link these objects a second time, with the CUDA back end on host threads.
add_library(bitspmv_petsc_objects OBJECT
  aij.cpp
  attachment.cpp
  block_copy.cpp
  chebyshev.cpp
  dense_products.cpp
  errors.cpp
  events.cpp
  gpu.cpp
  hierarchy.cpp
  interface.cpp
  multiplier.cpp
  objects.cpp
  offers.cpp
  operations.cpp
  plugin.cpp
  products.cpp
  registry.cpp
  settings.cpp
  smoother.cpp
  solvers.cpp)
bitspmv_configure_target(bitspmv_petsc_objects)
set_target_properties(bitspmv_petsc_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(bitspmv_petsc_objects PUBLIC bitspmv::petsc_dependencies)

# Shared if bitspmv::bitspmv is.
add_library(bitspmv_petsc $<TARGET_OBJECTS:bitspmv_petsc_objects>)
add_library(bitspmv::petsc ALIAS bitspmv_petsc)
set_target_properties(bitspmv_petsc PROPERTIES LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(bitspmv_petsc PUBLIC bitspmv::bitspmv bitspmv::petsc_dependencies)
if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(bitspmv_petsc PRIVATE LINKER:--version-script=${exports})
  # PetscFinalize closes what -dll_append has opened, before it has destroyed every object.
  target_link_options(bitspmv_petsc PRIVATE LINKER:-z,nodelete)
  # A program's own run path does not serve the libraries that it loads.
  set_target_properties(bitspmv_petsc PROPERTIES LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN
                                                 INSTALL_RPATH_USE_LINK_PATH ON)
endif()
