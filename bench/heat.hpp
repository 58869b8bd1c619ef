// Steps that are validated one by one, and then timed together.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/options.hpp"
#include "bench/outcome.hpp"
#include "bench/testbeds/timing.hpp"

namespace bitspmv::bench {

/// Describes what is wrong with a step's result, if anything is.
using Fault = std::optional<std::string>;

/// Whatever goes wrong with a step is noted in the result, and costs only that step its time.
class Heat {
 public:
  /// Runs the step and judges it. For a right one it sets the sampler.
  using Trial = std::function<Fault(Sampler& sampler)>;

  Heat(const Options& options, const Testbed& testbed, Record& result,
       std::int64_t value_bytes = sizeof(double))
      : options_(options), testbed_(testbed), result_(result), value_bytes_(value_bytes) {}

  /// One of bitspmv's steps, whose time will go to `step`. Says whether it is right.
  bool enter(const std::string& name, Step& step, const Trial& trial);
  /// Another library's, whose time will join `timings`.
  void enter_baseline(const std::string& name, std::vector<Timing>& timings, const Trial& trial);

  /// The testbed's sampler, which also keeps alive what `call` owns. Empty if nothing is timed.
  /// A call that multiplies several vectors is long, and a GPU's graph then holds fewer of them.
  [[nodiscard]] Sampler sampler_for(const Call& call, std::int64_t vectors = 1) const;

  /// Times the steps that were right, with their samples interleaved.
  void time_all();

 private:
  const Options& options_;
  const Testbed& testbed_;
  Record& result_;
  std::int64_t value_bytes_;
  std::vector<Sampler> samplers_;
  std::vector<std::function<void(const Median&)>> recorders_;
};

/// Runs `work`, and notes a failure in `result`. Says whether there was none.
bool attempt(const std::string& name, Record& result, const Call& work);

}  // namespace bitspmv::bench
