#include "python/native_call.hpp"

#include <pthread.h>
#include <unistd.h>

#include <memory>

#include "support/team_pool.hpp"

namespace bitspmv::python {
namespace {

FairSharedMutex fork_gate;

}  // namespace

void prepare_for_forks() {
  const auto in_child = [] {
    // Unlocking would not do: the lock's owner is known by the parent's thread number.
    std::construct_at(&fork_gate);
  };
  pthread_atfork([] { fork_gate.lock(); }, [] { fork_gate.unlock(); }, in_child);
}

NativeCall::NativeCall(bool uses_openmp, Gil gil)
    : python_thread_(gil == Gil::released ? PyEval_SaveThread() : nullptr),
      runner_(uses_openmp ? nullptr : &detail::run_in_pool) {}

NativeCall::~NativeCall() {
  if (python_thread_ == nullptr) return;
  try {
    PyEval_RestoreThread(python_thread_);
  } catch (...) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort.
    for (;;) pause();
  }
}

EngineCall::EngineCall(bool uses_openmp, Gil gil) : call_(uses_openmp, gil), no_fork_(fork_gate) {}

}  // namespace bitspmv::python
