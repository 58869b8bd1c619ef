// Scalars that this library owns, on the host or on a GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "bitspmv/bitspmv.h"
#include "petsc/arrays.hpp"
#include "petsc/errors.hpp"

namespace bitspmv::petsc {

class Buffer {
 public:
  Buffer() = default;
  Buffer(std::size_t size, Memory memory, int ordinal) : size_(size), memory_(memory) {
    if (memory == Memory::host) {
      on_host_.resize(size);
      return;
    }
    void* address = nullptr;
    check(bitspmv_gpu_allocate(size * sizeof(PetscScalar), ordinal, &address));
    on_gpu_.reset(static_cast<PetscScalar*>(address));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Output output() {
    return {{memory_ == Memory::host ? on_host_.data() : on_gpu_.get(), size_}, memory_};
  }
  [[nodiscard]] Input input() { return {output().elements, memory_}; }

 private:
  struct Free {
    void operator()(PetscScalar* on_gpu) const { bitspmv_gpu_free(on_gpu); }
  };

  std::size_t size_ = 0;
  Memory memory_ = Memory::host;
  std::vector<PetscScalar> on_host_;
  std::unique_ptr<PetscScalar, Free> on_gpu_;
};

}  // namespace bitspmv::petsc
