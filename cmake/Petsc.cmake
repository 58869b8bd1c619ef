# Looks for PETSc as BITSPMV_PETSC asks, and sets BITSPMV_HAS_PETSC.

set(BITSPMV_HAS_PETSC OFF)
if(NOT BITSPMV_PETSC)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/PetscDependencies.cmake)
bitspmv_find_petsc(3.18)
if(TARGET bitspmv::petsc_dependencies)
  # PETSc's header refuses another MPI than its own. The verdict is not kept: the user may mend that.
  try_compile(BITSPMV_HAS_PETSC SOURCE_FROM_CONTENT petsc.cpp [[
      #include <petscmat.h>
      static_assert(sizeof(PetscReal) == 4 || sizeof(PetscReal) == 8, "unsupported precision");
      int main() { return MatInitializePackage(); }
    ]] LINK_LIBRARIES bitspmv::petsc_dependencies CXX_STANDARD 20 NO_CACHE OUTPUT_VARIABLE petsc_log)
endif()

if(BITSPMV_HAS_PETSC)
  message(STATUS "bitspmv: PETSc ${BITSPMV_PETSC_PC_VERSION}")
elseif(BITSPMV_PETSC STREQUAL "AUTO")
  message(STATUS "bitspmv: building without PETSc; -DBITSPMV_PETSC=ON says why")
else()
  message(FATAL_ERROR "BITSPMV_PETSC needs pkg-config, the PETSc.pc of a PETSc 3.18 or later in single "
                      "or double precision, and the MPI that it was built with. ${petsc_log}")
endif()
