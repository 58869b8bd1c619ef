# Always static: its types may then grow, and a compiled program depends on the C interface alone.
add_library(bitspmv_fortran STATIC bitspmv.F90)
add_library(bitspmv::fortran ALIAS bitspmv_fortran)
bitspmv_configure_target(bitspmv_fortran)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set_target_properties(bitspmv_fortran PROPERTIES POSITION_INDEPENDENT_CODE ON Fortran_FORMAT FREE
                                                 Fortran_MODULE_DIRECTORY ${modules})
target_include_directories(bitspmv_fortran INTERFACE $<BUILD_INTERFACE:${modules}>)
target_link_libraries(bitspmv_fortran PRIVATE bitspmv::c)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT BITSPMV_INSTALL)
  set_target_properties(bitspmv_fortran PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
