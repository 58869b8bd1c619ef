# One suite, compiled once and linked into a program for each back end.

function(bitspmv_add_test_objects name)
  add_library(${name} OBJECT ${ARGN})
  bitspmv_configure_target(${name})
  target_link_libraries(${name} PUBLIC GTest::gtest Threads::Threads)
  target_compile_options(${name} PRIVATE -O0)
endfunction()

# ctest runs such a program whole: a process for each case would spend its time starting CUDA, or
# the emulator's fibers.
function(bitspmv_add_conformance_program backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(name bitspmv-${backend}-tests)
  bitspmv_add_test_program(${name} ../support/main.cpp ${arg_SOURCES})
  target_compile_definitions(${name} PRIVATE BITSPMV_TEST_BACKEND=${backend}
                                             BITSPMV_SKIP_STATUS=${bitspmv_skip_status})
  target_link_libraries(${name} PRIVATE bitspmv_conformance bitspmv_test_support ${arg_LIBRARIES})
  if(backend STREQUAL gpu OR (backend STREQUAL emulated AND NOT BITSPMV_SANITIZE MATCHES thread))
    bitspmv_add_whole_test(${name} ${backend} ${name} --gtest_brief=1)
  elseif(BITSPMV_SANITIZE MATCHES thread)
    # The CPU's instruction sets share all that threads do, so one serves. It is slow, and so halved.
    foreach(half 0 1)
      bitspmv_add_whole_test(${name}.half${half} ${backend} ${name} --gtest_brief=1)
      set_property(TEST ${name}.half${half} APPEND PROPERTY
                   ENVIRONMENT GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=${half})
      if(backend STREQUAL cpu)
        # So do the precisions. Real doubles and complex floats have both of them.
        set_property(TEST ${name}.half${half} APPEND PROPERTY
                     ENVIRONMENT GTEST_FILTER=-*_f32:*_f64_complex)
      endif()
    endforeach()
  else()
    foreach(instructions plain avx2 avx512)
      bitspmv_add_whole_test(${name}.${instructions} cpu ${name} --gtest_brief=1)
      set_property(TEST ${name}.${instructions} APPEND PROPERTY
                   ENVIRONMENT BITSPMV_MAX_ISA=${instructions})
      if(BITSPMV_SANITIZE AND NOT instructions STREQUAL plain)
        # These are about threads and memory, which the sets share, and take half of a slow run.
        set(shared "*SameBits*ThreadCount*:*SerialRunIsNoEvidence*:*FusedSums.Long*:*Allocation*")
        set_property(TEST ${name}.${instructions} APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-${shared})
      endif()
    endforeach()
  endif()
endfunction()

bitspmv_add_test_objects(bitspmv_conformance
  bad_input_test.cpp
  bad_many_test.cpp
  bad_product_test.cpp
  complex_test.cpp
  concurrency_test.cpp
  determinism_test.cpp
  device_scalars_test.cpp
  epilogue_test.cpp
  faults_test.cpp
  fused_test.cpp
  input_test.cpp
  many_test.cpp
  matrix_test.cpp
  mixed_kinds_test.cpp
  operands_test.cpp
  properties/property_test.cpp
  properties/random_case.cpp
  relax_test.cpp
  shapes_test.cpp
  steps_test.cpp
  storage_test.cpp
  stored_steps_test.cpp
  transposed_test.cpp
  windows_test.cpp)
# Unlike the other tests, these spend their time in their own code.
set_source_files_properties(building/given.cpp properties/property_test.cpp
                            properties/random_case.cpp PROPERTIES COMPILE_OPTIONS -O1)
bitspmv_add_test_objects(bitspmv_large_cases large_test.cpp)
target_link_libraries(bitspmv_large_cases PUBLIC bitspmv_generators)
# These replace operator new, which the real CUDA runtime and its tools must not meet.
bitspmv_add_test_objects(bitspmv_allocation_cases allocation_test.cpp ../support/allocations.cpp)
set(cuda_cases cuda/chain_test.cpp cuda/column_cache_test.cpp cuda/fused_streams_test.cpp
               cuda/many_streams_test.cpp cuda/memory_test.cpp cuda/streams_test.cpp)

bitspmv_add_conformance_program(cpu SOURCES instruction_set_check.cpp x_reads_test.cpp
                                LIBRARIES bitspmv_large_cases bitspmv_allocation_cases bitspmv)

bitspmv_add_conformance_program(gpu LIBRARIES bitspmv_large_cases bitspmv)
if(BITSPMV_HAS_CUDA)
  target_sources(bitspmv-gpu-tests PRIVATE ${cuda_cases} cuda/pool_memory_test.cpp
                                           cuda/repeats_test.cpp)
  target_link_libraries(bitspmv-gpu-tests PRIVATE CUDA::cudart_static)
endif()

# A program of its own, which compute-sanitizer does not run.
if(BITSPMV_HAS_CUDA AND LINUX)
  set(name bitspmv-gpu-exhaustion-tests)
  bitspmv_add_test_program(${name} cuda/exhaustion_test.cpp building/given.cpp
                           ../support/allocations.cpp ../support/main.cpp)
  target_compile_definitions(${name} PRIVATE BITSPMV_TEST_BACKEND=gpu
                                             BITSPMV_SKIP_STATUS=${bitspmv_skip_status})
  target_link_libraries(${name} PRIVATE bitspmv_test_support bitspmv GTest::gtest CUDA::cudart_static)
  foreach(function cudaMalloc cudaFree cudaEventCreateWithFlags cudaEventDestroy)
    target_link_options(${name} PRIVATE LINKER:--wrap=${function})
  endforeach()
  bitspmv_add_whole_test(Exhaustion.gpu gpu ${name} --gtest_brief=1)
endif()

# Likewise, since it ends contexts.
if(BITSPMV_HAS_CUDA)
  set(name bitspmv-gpu-context-tests)
  bitspmv_add_test_program(${name} cuda/contexts_test.cpp ../support/main.cpp)
  target_compile_definitions(${name} PRIVATE BITSPMV_TEST_BACKEND=gpu
                                             BITSPMV_SKIP_STATUS=${bitspmv_skip_status})
  target_link_libraries(${name} PRIVATE bitspmv_test_support bitspmv GTest::gtest CUDA::cudart_static)
  bitspmv_add_whole_test(Contexts.gpu gpu ${name} --gtest_brief=1)
endif()

if(TARGET bitspmv_emulated)
  bitspmv_add_conformance_program(emulated SOURCES ${cuda_cases} cuda/emulated_test.cpp
                                                   cuda/emulated_gpus_test.cpp
                                  LIBRARIES bitspmv_allocation_cases bitspmv_emulated)
endif()

add_subdirectory(building)
