# bitspmv_configure_target(<target>) gives one of this project's targets its language level,
# warnings and private include paths. None of it reaches the library's users.

if(BITSPMV_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-fsanitize=${BITSPMV_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${BITSPMV_SANITIZE})
endif()

function(bitspmv_use_project_options target)
  set(host_flags -Wall -Wextra -Wpedantic -Wshadow)
  set(cuda_flags --extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra)
  set(gfortran_flags -std=f2018 -Wall -Wextra -Wpedantic -Wimplicit-interface)
  if(BITSPMV_SANITIZE)
    list(APPEND gfortran_flags -fcheck=bounds,pointer)
  endif()
  if(BITSPMV_WERROR)
    list(APPEND host_flags -Werror)
    list(APPEND gfortran_flags -Werror)
    # Register arrays that fall into memory are slow, and this shows them without a GPU.
    list(APPEND cuda_flags -Werror=all-warnings
                           -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
  endif()
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON
                                             CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON
                                             CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  if(BITSPMV_HAS_FORTRAN)
    target_compile_options(${target} PRIVATE
                           "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${gfortran_flags}>")
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
endfunction()

function(bitspmv_configure_target target)
  bitspmv_use_project_options(${target})
  if(BITSPMV_BATCH_BUILD)
    # At the end of the folder, when the target has all its files and options.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL bitspmv_batch_target ${target})")
  endif()
endfunction()
