// The surroundings of a call from Python into the library.
#pragma once

#include <Python.h>

#include <shared_mutex>

#include "python/fair_shared_mutex.hpp"
#include "support/parallel.hpp"

namespace bitspmv::python {

/// Call it once, before any other thread can use the module.
void prepare_for_forks();

enum class Gil { released, kept };

/// The package's threads, and by default no GIL.
class NativeCall {
 public:
  /// OpenMP's threads are the better ones where the caller's own library keeps them spinning.
  explicit NativeCall(bool uses_openmp = false, Gil gil = Gil::released);
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall();

 private:
  PyThreadState* python_thread_;
  detail::OtherTeamRunner runner_;
};

/// A fork waits for these to end. Otherwise the child would inherit a matrix that is locked.
class EngineCall {
 public:
  explicit EngineCall(bool uses_openmp = false, Gil gil = Gil::released);

 private:
  NativeCall call_;
  std::shared_lock<FairSharedMutex> no_fork_;
};

}  // namespace bitspmv::python
