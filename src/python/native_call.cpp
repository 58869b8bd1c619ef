#include "python/native_call.hpp"

#include <pthread.h>
#include <unistd.h>

#include <memory>

#include "python/team_pool.hpp"

namespace bitspmv::python {
namespace {

std::shared_mutex fork_gate;
/// Another library may have left OpenMP waiting for threads that a child does not have.
bool is_forked_child = false;

void run_in_pool(int threads, detail::TeamTask task, const void* context) {
  // Never destroyed: daemon threads may still use it at exit, and a forked child cannot join it.
  static TeamPool& pool = *new TeamPool;
  pool.run(threads, task, context);
}

}  // namespace

void prepare_for_forks() {
  const auto in_child = [] {
    is_forked_child = true;
    // Unlocking would not do: the lock's owner is known by the parent's thread number.
    std::construct_at(&fork_gate);
  };
  pthread_atfork([] { fork_gate.lock(); }, [] { fork_gate.unlock(); }, in_child);
}

NativeCall::NativeCall(bool uses_openmp)
    : python_thread_(PyEval_SaveThread()),
      runner_(uses_openmp && !is_forked_child ? nullptr : &run_in_pool) {}

NativeCall::~NativeCall() {
  try {
    PyEval_RestoreThread(python_thread_);
  } catch (...) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort.
    for (;;) pause();
  }
}

EngineCall::EngineCall(bool uses_openmp) : call_(uses_openmp), no_fork_(fork_gate) {}

}  // namespace bitspmv::python
