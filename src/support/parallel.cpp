#include "support/parallel.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <thread>
#include <vector>

namespace bitspmv::detail {

int thread_count([[maybe_unused]] int requested) {
#ifdef _OPENMP
  return requested > 0 ? requested : omp_get_max_threads();
#else
  return 1;
#endif
}

void run_team([[maybe_unused]] int threads, TeamTask task, const void* context) {
#if defined(__SANITIZE_THREAD__)
  // ThreadSanitizer cannot see libgomp's barriers, and would take every hand-over for a race.
  std::vector<std::jthread> team;
  for (int thread = 1; thread < threads; ++thread) {
    team.emplace_back(task, context, thread, threads);
  }
  task(context, 0, threads);
#elif defined(_OPENMP)
#pragma omp parallel num_threads(threads)
  task(context, omp_get_thread_num(), omp_get_num_threads());
#else
  task(context, 0, 1);
#endif
}

}  // namespace bitspmv::detail
