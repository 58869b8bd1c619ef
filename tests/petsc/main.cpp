// The entry point of the PETSc tests, under mpiexec. The argument says where the products run: cpu,
// gpu for host matrices on a GPU, or cusparse for matrices and vectors that PETSc has there.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "tests/petsc/matrices.hpp"

namespace bitspmv::test {
namespace {

int device = BITSPMV_DEVICE_CPU;
bool wants_cusparse = false;

bool gpu_is_required() {
  const char* const setting = std::getenv("BITSPMV_REQUIRE_GPU");
  return setting != nullptr && *setting != 0 && std::string_view(setting) != "0";
}

int run(std::string_view device_name) {
  if (device_name == "gpu") device = BITSPMV_DEVICE_CUDA;
  wants_cusparse = device_name == "cusparse";
  if (device_name != "cpu" && bitspmv_gpu_count() == 0) {
    std::cout << "there is no usable GPU\n";
    return gpu_is_required() ? EXIT_FAILURE : BITSPMV_SKIP_STATUS;
  }
  // A rank that went on after an error would leave the others waiting.
  ok(PetscPushErrorHandler(PetscMPIAbortErrorHandler, nullptr));
  const int status = RUN_ALL_TESTS();
  ok(PetscPopErrorHandler());
  return testing::UnitTest::GetInstance()->test_to_run_count() > 0 ? status : EXIT_FAILURE;
}

}  // namespace

bool uses_cusparse() { return wants_cusparse; }

bitspmv_build_options device_options() {
  bitspmv_build_options options = BITSPMV_BUILD_OPTIONS_INIT;
  options.device = device;
  return options;
}

}  // namespace bitspmv::test

int main(int argc, char** argv) {
  using namespace bitspmv::test;
  testing::InitGoogleTest(&argc, argv);
  ok(PetscInitialize(&argc, &argv, nullptr, nullptr));
  ok(PetscLogDefaultBegin());
  const int status = run(argc > 1 ? argv[1] : "cpu");
  ok(PetscFinalize());
  return status;
}
