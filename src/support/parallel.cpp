#include "support/parallel.hpp"

#include <utility>

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>

#include <array>
#include <cfenv>
#include <thread>
#include <vector>
#endif

namespace bitspmv::detail {
namespace {

thread_local TeamRunner other_runner = nullptr;

}  // namespace

OtherTeamRunner::OtherTeamRunner(TeamRunner runner)
    : previous_(std::exchange(other_runner, runner)) {}
OtherTeamRunner::~OtherTeamRunner() { other_runner = previous_; }

#ifdef _OPENMP

namespace {

/// A forked child has none of OpenMP's threads, yet libgomp would wait for them for ever.
bool is_forked_child = false;

void watch_for_forks() {
  [[maybe_unused]] static const int status =
      pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
}

/// How many of `wanted` more threads can live at once. It starts them to see, since address space,
/// control groups and `ulimit -u` each set a limit.
int startable_threads(int wanted) {
  std::array<pthread_t, 2 * std::size_t{max_threads}> threads;
  std::mutex gate;
  const auto pass_gate = [](void* mutex) -> void* {
    const std::scoped_lock lock(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  int started = 0;
  {
    const std::scoped_lock closed(gate);
    while (started < wanted && pthread_create(&threads[started], nullptr, pass_gate, &gate) == 0) {
      ++started;
    }
  }
  for (int thread = 0; thread < started; ++thread) pthread_join(threads[thread], nullptr);
  return started;
}

/// OpenMP ends the process when it cannot start a thread. It keeps a pool for each calling thread,
/// so only a team that is larger than the caller's earlier ones needs a trial.
int affordable_team(int threads) {
  thread_local int most_asked = 1;
  thread_local int most_granted = 1;
  threads = std::min(threads, max_threads);
  if (threads > most_asked) {
    most_asked = threads;
    const int more = threads - most_granted;
    const int with_margin = more + more / 4 + 1;
    const int started = startable_threads(with_margin);
    // Near a limit, half of the room is left for the data.
    most_granted += started == with_margin ? more : started / 2;
  }
  return std::min(threads, most_granted);
}

struct Job {
  TeamTask task;
  const void* context;
  std::fenv_t callers_modes;
};

void run_member(const void* erased_job, int thread, int team_size) noexcept {
  const Job& job = *static_cast<const Job*>(erased_job);
  std::fenv_t own_modes;
  std::fegetenv(&own_modes);
  std::fesetenv(&job.callers_modes);
  job.task(job.context, thread, team_size);
  std::fesetenv(&own_modes);
}

void run_openmp_team(int threads, TeamTask task, const void* context) {
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see libgomp's barriers, and would take every hand-over for a race.
  std::vector<std::jthread> team;
  for (int thread = 1; thread < threads; ++thread)
    team.emplace_back(task, context, thread, threads);
  task(context, 0, threads);
#else
#pragma omp parallel num_threads(threads)
  task(context, omp_get_thread_num(), omp_get_num_threads());
#endif
}

}  // namespace

int thread_count(int requested) {
  if (is_forked_child || omp_get_active_level() >= omp_get_max_active_levels()) return 1;
  return requested > 0 ? requested : omp_get_max_threads();
}

void run_team(int threads, TeamTask task, const void* context) {
  watch_for_forks();
  Job job{task, context, {}};
  std::fegetenv(&job.callers_modes);
  const bool uses_other = other_runner != nullptr && omp_get_proc_bind() == omp_proc_bind_false;
  (uses_other ? other_runner : &run_openmp_team)(affordable_team(threads), &run_member, &job);
}

#else

int thread_count(int /*requested*/) { return 1; }

void run_team(int /*threads*/, TeamTask task, const void* context) { task(context, 0, 1); }

#endif

}  // namespace bitspmv::detail
