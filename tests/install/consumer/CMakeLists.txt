# A user's project in one LANGUAGE, C, CXX or Fortran. It takes the library from the git REPOSITORY
# if that is set, and otherwise finds the installed package, with its COMPONENTS. For each of the
# package's TARGETS, it builds SOURCE into a program of that name.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(bitspmv GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(bitspmv)
else()
  find_package(bitspmv 999 QUIET)
  if(bitspmv_FOUND)
    message(FATAL_ERROR "the package claims to be version 999")
  endif()
  find_package(bitspmv 0.1 REQUIRED ${COMPONENTS})
  # A project and one of its dependencies may both ask.
  find_package(bitspmv REQUIRED ${COMPONENTS})
endif()

foreach(target IN LISTS TARGETS)
  add_executable(app_${target} ${SOURCE})
  set_target_properties(app_${target} PROPERTIES OUTPUT_NAME ${target})
  target_link_libraries(app_${target} PRIVATE bitspmv::${target})
endforeach()
