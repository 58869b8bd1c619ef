add_executable(bitspmv-petsc-bench harness.cpp main.cpp products.cpp solves.cpp)
bitspmv_configure_target(bitspmv-petsc-bench)
target_link_libraries(bitspmv-petsc-bench PRIVATE bitspmv_petsc_objects bitspmv_generators)
