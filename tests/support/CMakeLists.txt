# It links no back end, since each program brings its own.
add_library(bitspmv_test_support STATIC patterns.cpp solver_subject.cpp steps.cpp subject.cpp
                                        variant.cpp)
bitspmv_configure_target(bitspmv_test_support)
target_link_libraries(bitspmv_test_support PUBLIC GTest::gtest)
# Under a sanitizer the cases spend most of their time here.
if(BITSPMV_SANITIZE)
  target_compile_options(bitspmv_test_support PRIVATE -O1)
endif()
# It makes inputs and references. ThreadSanitizer still sees it copy the vectors that the library
# has touched, since that goes through memmove.
if(BITSPMV_SANITIZE MATCHES thread)
  target_compile_options(bitspmv_test_support PRIVATE -fno-sanitize=thread)
endif()
