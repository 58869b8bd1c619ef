#include "bench/heat.hpp"

#include <utility>

#include "bench/failure.hpp"

namespace bitspmv::bench {

bool Heat::enter(const std::string& name, Step& step, const Trial& trial) {
  Sampler sampler;
  Fault fault;
  if (!attempt(name, result_, [&] { fault = trial(sampler); })) return false;
  if (fault) {
    result_.note(Outcome::wrong, name + " is wrong: " + *fault);
    return false;
  }
  samplers_.push_back(std::move(sampler));
  recorders_.emplace_back([name, &step](const Median& median) {
    step = Timing{name, median.seconds, {}, median.spread};
  });
  return true;
}

void Heat::enter_baseline(const std::string& name, std::vector<Timing>& timings,
                          const Trial& trial) {
  Sampler sampler;
  Fault fault;
  if (const auto cause = failure_of([&] { fault = trial(sampler); })) {
    result_.notes.push_back(name + " was left out: " + *cause);
  } else if (fault) {
    result_.note(Outcome::disputed, name + " disagrees: " + *fault);
  } else {
    samplers_.push_back(std::move(sampler));
    recorders_.emplace_back([name, &timings](const Median& median) {
      timings.push_back({name, median.seconds, {}, median.spread});
      sort_fastest_first(timings);
    });
  }
}

Sampler Heat::sampler_for(const Call& call, std::int64_t vectors) const {
  if (options_.check_only) return {};
  const bool is_in_cache =
      csr_bytes(result_.rows, result_.entries, value_bytes_) < large_case_bytes;
  const auto long_calls = static_cast<int>((calls_per_graph + vectors - 1) / vectors);
  const Sampler sample = is_in_cache ? testbed_.sampler(testbed_.with_kernel_after(call))
                                     : testbed_.sampler_of(long_calls, call);
  // A GPU's sampler has only a graph of what the call queued.
  return [call, sample] { return sample(); };
}

void Heat::time_all() {
  if (options_.check_only) return;
  const std::vector<Median> medians =
      median_seconds(samplers_, repetitions_on(testbed_, options_.repetitions));
  for (std::size_t i = 0; i < medians.size(); ++i) recorders_[i](medians[i]);
}

bool attempt(const std::string& name, Record& result, const Call& work) {
  const auto cause = failure_of(work);
  if (cause) result.note(Outcome::failed, name + " failed: " + *cause);
  return !cause;
}

}  // namespace bitspmv::bench
