bitspmv_add_test(bitspmv-unit-tests
  SOURCES column_cache_test.cpp control_group_test.cpp error_bound_test.cpp
          fair_shared_mutex_test.cpp instruction_set_test.cpp layouts_test.cpp planner_test.cpp
          shares_test.cpp
          steps_test.cpp team_pool_test.cpp threads_test.cpp value_coder_test.cpp
  LIBRARIES bitspmv_test_support bitspmv)
find_package(OpenMP QUIET COMPONENTS CXX)
# ThreadSanitizer cannot see libgomp's barriers.
if(OpenMP_CXX_FOUND AND NOT BITSPMV_SANITIZE MATCHES thread)
  target_sources(bitspmv-unit-tests PRIVATE callers_openmp_test.cpp)
  target_link_libraries(bitspmv-unit-tests PRIVATE OpenMP::OpenMP_CXX)
endif()
