# Enables Fortran as BITSPMV_FORTRAN asks, and sets BITSPMV_HAS_FORTRAN.

set(BITSPMV_HAS_FORTRAN OFF)
if(NOT BITSPMV_FORTRAN)
  return()
endif()

if(BITSPMV_FORTRAN STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(Fortran)
  if(NOT CMAKE_Fortran_COMPILER)
    # So that one which is installed later is found.
    unset(CMAKE_Fortran_COMPILER CACHE)
    message(STATUS "bitspmv: building without Fortran, for which there is no compiler")
    return()
  endif()
endif()
enable_language(Fortran)

# The newest features that the module uses. An old compiler that happens to be there must not break
# the build of the rest.
try_compile(BITSPMV_HAS_FORTRAN SOURCE_FROM_CONTENT features.F90 [[
    program features
    contains
      subroutine take(number, text)
        use, intrinsic :: iso_c_binding
        type(*), intent(in), optional, target :: number
        character(len=*), intent(in) :: text
        if (c_associated(c_loc(number))) error stop "a"//text
      end subroutine
    end program
  ]] NO_CACHE OUTPUT_VARIABLE fortran_log)
if(BITSPMV_SANITIZE AND NOT CMAKE_Fortran_COMPILER_ID STREQUAL CMAKE_CXX_COMPILER_ID)
  set(BITSPMV_HAS_FORTRAN OFF)
  set(fortran_log "With sanitizers, it must be of the C++ compiler's family.")
endif()

if(BITSPMV_HAS_FORTRAN)
  message(STATUS "bitspmv: Fortran with ${CMAKE_Fortran_COMPILER}")
elseif(BITSPMV_FORTRAN STREQUAL "AUTO")
  message(STATUS "bitspmv: building without Fortran; -DBITSPMV_FORTRAN=ON says why")
else()
  message(FATAL_ERROR "BITSPMV_FORTRAN needs a compiler for Fortran 2018. ${fortran_log}")
endif()
