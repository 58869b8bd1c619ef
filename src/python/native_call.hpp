#pragma once

#include <nanobind/nanobind.h>

#include "python/team_pool.hpp"
#include "support/parallel.hpp"

namespace bitspmv::python {

/// The surroundings of a call into the library: no GIL, and the package's threads.
class NativeCall {
 public:
  /// OpenMP's threads are the better ones where the caller's own library keeps them spinning.
  explicit NativeCall(bool uses_openmp = false) : runner_(uses_openmp ? nullptr : &run_in_pool) {}

 private:
  static void run_in_pool(int threads, detail::TeamTask task, const void* context) {
    // Never destroyed: daemon threads may still use it at exit, and a forked child cannot join it.
    static TeamPool& pool = *new TeamPool;
    pool.run(threads, task, context);
  }

  nanobind::gil_scoped_release released_;
  detail::OtherTeamRunner runner_;
};

}  // namespace bitspmv::python
