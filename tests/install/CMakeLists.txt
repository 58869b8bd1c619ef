# Other projects use the library, from outside this tree.
find_program(BITSPMV_GIT git)
find_program(BITSPMV_PKG_CONFIG pkg-config)

function(bitspmv_add_install_test case)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NEEDS;OR_ELSE" "")
  if(BITSPMV_SANITIZE)
    bitspmv_skip_test(Install.${case} "a sanitized library needs sanitized users")
  elseif(arg_NEEDS AND NOT ${arg_NEEDS})
    bitspmv_skip_test(Install.${case} "${arg_OR_ELSE}")
  else()
    bitspmv_add_whole_test(Install.${case} install
      ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
      FC=${CMAKE_Fortran_COMPILER}
      ${CMAKE_CURRENT_SOURCE_DIR}/check ${case} ${PROJECT_BINARY_DIR})
    # Installing writes a manifest into the build folder.
    set_tests_properties(Install.${case} PROPERTIES RESOURCE_LOCK install)
  endif()
endfunction()

bitspmv_add_install_test(cmake)
bitspmv_add_install_test(pkg_config NEEDS BITSPMV_PKG_CONFIG OR_ELSE "pkg-config is missing")
bitspmv_add_install_test(older_cxx)
bitspmv_add_install_test(fortran NEEDS BITSPMV_HAS_FORTRAN OR_ELSE "the build has no Fortran")
bitspmv_add_install_test(exports NEEDS BUILD_SHARED_LIBS OR_ELSE "there is no shared library")
bitspmv_add_install_test(petsc NEEDS BITSPMV_HAS_PETSC OR_ELSE "the build has no PETSc")
bitspmv_add_install_test(archive)
bitspmv_add_install_test(fetch_content NEEDS BITSPMV_GIT OR_ELSE "git is missing")
