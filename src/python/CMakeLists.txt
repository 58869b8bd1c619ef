# The package's native module. `pip install` builds it through pyproject.toml. Otherwise the whole
# package is put together in python/ in the build folder.
nanobind_add_module(_native NOMINSIZE NB_DOMAIN bitspmv engine.cpp gradient/on_cpu.cpp module.cpp
                    native_call.cpp reading.cpp)
bitspmv_configure_python_module(_native)

# A target of its own, since nanobind's options are not for nvcc.
if(BITSPMV_HAS_CUDA)
  add_library(bitspmv_gpu_gradient OBJECT gradient/on_gpu.cu)
  target_link_libraries(bitspmv_gpu_gradient PRIVATE CUDA::cudart_static)
else()
  add_library(bitspmv_gpu_gradient OBJECT gradient/without_gpu.cpp)
endif()
bitspmv_configure_target(bitspmv_gpu_gradient)
set_target_properties(bitspmv_gpu_gradient PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_link_libraries(_native PRIVATE bitspmv_gpu_gradient bitspmv)

if(SKBUILD)
  install(TARGETS _native LIBRARY DESTINATION bitspmv)
  return()
endif()
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${bitspmv_python_dir}/bitspmv)
file(GLOB package_files CONFIGURE_DEPENDS bitspmv/*.py bitspmv/*.pyi bitspmv/py.typed)
file(MAKE_DIRECTORY ${bitspmv_python_dir}/bitspmv)
foreach(path IN LISTS package_files)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${bitspmv_python_dir}/bitspmv/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()
