// A device on which products are timed: its clock, its baselines and its read ceiling.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/baselines/baseline.hpp"
#include "bitspmv/options.hpp"

namespace bitspmv::bench {

using Call = std::function<void()>;

/// Takes one warm sample, and gives the seconds that one call took in it.
using Sampler = std::function<double()>;

/// Names and versions.
using Software = std::vector<std::pair<std::string, std::string>>;

/// The device's memory that a piece of work took, in bytes. On the CPU they are the process's
/// resident pages.
struct MemoryUse {
  std::int64_t held = 0;       ///< by the library, at the end
  std::int64_t peak = 0;       ///< by the library, at any one time
  std::int64_t free_drop = 0;  ///< `held` as the system sees it, in whole pages
};

/// A GPU sample replays a graph of that many calls twice, and times the second replay.
inline constexpr int calls_per_graph = 10;
inline constexpr int calls_per_gpu_sample = 2 * calls_per_graph;

class Testbed {
 public:
  Testbed() = default;
  Testbed(const Testbed&) = delete;
  Testbed& operator=(const Testbed&) = delete;
  virtual ~Testbed() = default;

  [[nodiscard]] virtual Device device() const = 0;
  [[nodiscard]] virtual Stream stream() const = 0;
  /// The card or the processor.
  [[nodiscard]] virtual std::string hardware() const = 0;
  [[nodiscard]] virtual Software software() const = 0;

  /// What a reader of the results should know about the baselines.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

  /// The products that speed-ups are measured against.
  [[nodiscard]] virtual Baselines baselines(const AnyProduct& product) const = 0;
  [[nodiscard]] virtual Baselines many_baselines(const AnyManyProduct& product) const = 0;

  /// On a GPU, `call` and then an empty kernel. In a solver other kernels stand between products,
  /// so one product cannot overlap the next.
  [[nodiscard]] virtual Call with_kernel_after(Call call) const { return call; }

  /// Times `call` without the cost of launching it.
  [[nodiscard]] Sampler sampler(Call call) const {
    return sampler_of(calls_per_graph, std::move(call));
  }
  /// The same, with that many calls in a GPU's graph.
  [[nodiscard]] virtual Sampler sampler_of(int graph_calls, Call call) const = 0;
  /// Times `call` with that cost. Empty on a device where there is none.
  [[nodiscard]] virtual Sampler launch_sampler(Call call) const = 0;

  /// Runs `work`, and tells how much memory it took where the system will say.
  [[nodiscard]] virtual std::optional<MemoryUse> memory_use(const Call& work) const = 0;

  /// Measures the bytes a second at which the device reads its memory.
  [[nodiscard]] virtual double read_ceiling() const = 0;
};

/// Eigen is the baseline, on as many threads as the engine. MKL runs too if its library is named.
[[nodiscard]] std::unique_ptr<Testbed> make_cpu_testbed(int threads,
                                                        const std::filesystem::path& mkl = {});

/// cuSPARSE is the baseline, on that GPU. Only a build with CUDA defines it.
[[nodiscard]] std::unique_ptr<Testbed> make_gpu_testbed(int ordinal);

}  // namespace bitspmv::bench
