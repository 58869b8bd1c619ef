bitspmv_add_test(bitspmv-unit-tests
  SOURCES column_cache_test.cpp error_bound_test.cpp layouts_test.cpp planner_test.cpp threads_test.cpp value_coder_test.cpp
  LIBRARIES bitspmv_test_support bitspmv)
