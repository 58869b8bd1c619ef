# The rules for `cmake --install` and `cpack`. No installed file names the prefix, so it can move.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/bitspmv)
set(generated_dir ${PROJECT_BINARY_DIR}/package)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/bitspmv TYPE INCLUDE)

# Each library has its own file of targets, so that the shared one's users need no other package.
function(bitspmv_install_library target kind export_name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  install(TARGETS ${target} EXPORT bitspmv-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT bitspmv-${kind} NAMESPACE bitspmv:: DESTINATION ${package_dir})
endfunction()
bitspmv_install_library(bitspmv static static)
if(BUILD_SHARED_LIBS)
  bitspmv_install_library(bitspmv_shared shared bitspmv)
endif()
bitspmv_install_library(bitspmv_c c c)

if(BITSPMV_HAS_FORTRAN)
  include(${CMAKE_CURRENT_LIST_DIR}/InstallFortran.cmake)
endif()

if(BITSPMV_HAS_PETSC)
  bitspmv_install_library(bitspmv_petsc petsc petsc)
  # PETSc's binary interface changes with its minor version.
  string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" petsc_release ${BITSPMV_PETSC_PC_VERSION})
  math(EXPR next_minor "${CMAKE_MATCH_2} + 1")
  set(next_petsc_release ${CMAKE_MATCH_1}.${next_minor})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/bitspmv-petsc.pc.in ${generated_dir}/bitspmv-petsc.pc @ONLY)
  install(FILES ${generated_dir}/bitspmv-petsc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/PetscDependencies.cmake DESTINATION ${package_dir})
endif()

foreach(program bitspmv_cli bitspmv-bench)
  if(TARGET ${program})
    # The benchmark must find cuSPARSE where the build did.
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program})
  endif()
endforeach()

# What the static library leaves to the program's link, as linker options and as `needs_*` flags.
get_target_property(core_libraries bitspmv_core LINK_LIBRARIES)
set(static_options)
macro(bitspmv_note_dependency name target)
  set(needs_${name} OFF)
  if(${target} IN_LIST core_libraries)
    set(needs_${name} ON)
    list(APPEND static_options ${ARGN})
  endif()
endmacro()
bitspmv_note_dependency(libarchive LibArchive::LibArchive -larchive)
bitspmv_note_dependency(zlib ZLIB::ZLIB -lz)
bitspmv_note_dependency(openmp $<LINK_ONLY:OpenMP::OpenMP_CXX> ${OpenMP_CXX_FLAGS})
if(BITSPMV_HAS_CUDA)
  cmake_path(GET CUDA_cudart_static_LIBRARY PARENT_PATH cudart_dir)
  list(APPEND static_options -L${cudart_dir} -lcudart_static -ldl -lrt)
endif()
# A C compiler's link leaves these out.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(TRANSFORM cxx_runtime PREPEND -l OUTPUT_VARIABLE cxx_runtime_options)
list(APPEND static_options ${cxx_runtime_options} -pthread)

configure_file(${CMAKE_CURRENT_LIST_DIR}/bitspmv-config.cmake.in
               ${generated_dir}/bitspmv-config.cmake @ONLY)
write_basic_package_version_file(${generated_dir}/bitspmv-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated_dir}/bitspmv-config.cmake ${generated_dir}/bitspmv-config-version.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH includes_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_options " " static_options)
if(BUILD_SHARED_LIBS)
  set(pc_libraries "-lbitspmv\nLibs.private: ${static_options}")
else()
  set(pc_libraries "-lbitspmv ${static_options}")
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/bitspmv.pc.in ${generated_dir}/bitspmv.pc @ONLY)
install(FILES ${generated_dir}/bitspmv.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
      bitspmv-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
