# Sets BITSPMV_CUDA_SOURCES, which the tests compile a second time for their emulator.
set(BITSPMV_CUDA_SOURCES
  cuda/building/device_steps.cu
  cuda/building/gpu_builder.cpp
  cuda/context.cpp
  cuda/cuda_backend.cpp
  cuda/device_memory.cpp
  cuda/gpus.cpp
  cuda/instances/complex.cu
  cuda/instances/fused.cu
  cuda/instances/many.cu
  cuda/instances/plain.cu
  cuda/instances/scatter.cu
  cuda/instances/vector.cu
  cuda/runtime.cpp
  cuda/scratch.cpp
  executor/cub_calls.cu
  executor/device_work.cpp)
list(TRANSFORM BITSPMV_CUDA_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/src/)
