#include "bench/measure.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "bench/baselines/formats.hpp"
#include "bench/testbeds/stopwatch.hpp"
#include "bench/testbeds/timing.hpp"
#include "bench/validator.hpp"
#include "format/estimate.hpp"
#include "matrices/assemble.hpp"

namespace bitspmv::bench {
namespace {

/// In CSR bytes. Below it a case is small: it may stay in a GPU's cache, and launching it counts.
constexpr std::int64_t large_case_bytes = std::int64_t{64} << 20;
/// A product is bound by its bytes, so a plan of this many times CSR's has already lost.
constexpr std::int64_t oversize_factor = 3;

constexpr int gpu_repetitions = 7;
/// Other processes disturb a CPU far more than a GPU.
constexpr int cpu_repetitions = 15;

/// Runs `work`, and gives the cause if it fails.
template <class Work>
std::optional<std::string> failure_of(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::bad_alloc&) {
    return "not enough memory";
  } catch (const std::exception& error) {
    return error.what();
  }
}

void mark_failed(CaseResult& result, const std::string& cause) {
  if (result.outcome != Outcome::wrong && result.outcome != Outcome::disputed) {
    result.outcome = Outcome::failed;
  }
  result.notes.push_back(cause);
}

/// The variants of one precision, which share the vectors, the reference and the baselines.
template <class T>
class Contest {
 public:
  Contest(const Csr<T>& csr, const Options& options, const Testbed& testbed)
      : csr_(csr),
        options_(options),
        testbed_(testbed),
        offsets_(narrow_offsets(csr)),
        validator_(csr),
        vectors_(validator_.x(), csr.rows, testbed.device(), testbed.stream()) {
    const NarrowCsr<T> narrow{csr.rows, csr.cols, offsets_, csr.columns, csr.values};
    if (testbed.device() != Device::cpu) ask_eigen(narrow);
    Baselines<T> baselines = testbed.baselines(narrow, vectors_.x(), vectors_.y());
    left_out_ = std::move(baselines.left_out);
    for (Baseline<T>& baseline : baselines.ready) {
      auto answers = validator_.ask(baseline.multiply, vectors_);
      peers_.push_back({baseline.name, std::move(answers), std::move(baseline.multiply)});
    }
  }

  /// Builds and validates a variant. `result` must stay where it is until `time_all` returns.
  void enter(const Variant& variant, const Builder<T>& build, CaseResult& result) {
    result.csr_bytes = csr_bytes();
    result.vector_bytes = (csr_.rows + csr_.cols) * std::int64_t{sizeof(T)};
    const BuildOptions build_options{.device = testbed_.device(),
                                     .blocks = variant.blocks,
                                     .accumulate = variant.accumulate,
                                     .compress = variant.compress,
                                     .threads = options_.threads,
                                     .stream = testbed_.stream()};
    if (const auto reason = reason_to_leave_out(build_options)) {
      result.outcome = Outcome::left_out;
      result.notes.push_back(*reason);
      return;
    }
    Built<T> built;
    result.build_seconds =
        seconds_of([&] { built = build(csr_, build_options, vectors_.x(), vectors_.y()); });
    result.plan = std::move(built.plan);
    validate(built.multiply, result);
    if (result.outcome != Outcome::wrong && !options_.check_only) {
      entrants_.push_back({&result, std::move(built.multiply)});
    }
  }

  /// Times every entrant that is right, and every baseline that agrees with them.
  void time_all() {
    if (entrants_.empty()) return;
    std::vector<std::string> names(entrants_.size(), "bitspmv");
    std::vector<Sampler> samplers;
    for (const Entrant& entrant : entrants_) add_samplers(entrant.multiply, samplers);
    const std::size_t samplers_each = samplers.size() / entrants_.size();
    for (const Peer& peer : peers_) {
      if (!peer.timed_multiply) continue;
      if (const auto cause = failure_of([&] { add_samplers(peer.timed_multiply, samplers); })) {
        for (const Entrant& entrant : entrants_) {
          entrant.result->notes.push_back(peer.name + " could not be timed: " + *cause);
        }
      } else {
        names.push_back(peer.name);
      }
    }

    const std::vector<double> medians = median_seconds(samplers, repetitions());
    std::vector<Timing> timings;
    for (std::size_t i = 0; i < names.size(); ++i) {
      timings.push_back({names[i], medians[i * samplers_each]});
      if (samplers_each == 2) timings.back().launch_seconds = medians[2 * i + 1];
    }
    const auto baselines = timings.begin() + std::ssize(entrants_);
    std::sort(baselines, timings.end(),
              [](const Timing& a, const Timing& b) { return a.seconds < b.seconds; });
    for (std::size_t i = 0; i < entrants_.size(); ++i) {
      entrants_[i].result->timing = timings[i];
      entrants_[i].result->baselines.assign(baselines, timings.end());
    }
  }

 private:
  struct Peer {
    std::string name;
    typename Validator<T>::Answers answers;
    Multiply<T> timed_multiply;  ///< empty on another device, and once it has been wrong
  };

  struct Entrant {
    CaseResult* result;
    Multiply<T> multiply;
  };

  std::int64_t csr_bytes() const {
    return csr_.entries() * std::int64_t{sizeof(T) + 4} + (csr_.rows + 1) * 4;
  }
  bool is_large() const { return csr_bytes() >= large_case_bytes; }

  int repetitions() const {
    if (options_.repetitions > 0) return options_.repetitions;
    return testbed_.device() == Device::cuda ? gpu_repetitions : cpu_repetitions;
  }

  void ask_eigen(const NarrowCsr<T>& narrow) {
    const Vectors<T> host(validator_.x(), csr_.rows, Device::cpu, nullptr);
    const auto cpu = make_cpu_testbed(options_.threads);
    for (const Baseline<T>& baseline : cpu->baselines(narrow, host.x(), host.y()).ready) {
      peers_.push_back({baseline.name, validator_.ask(baseline.multiply, host), {}});
    }
  }

  std::optional<std::string> reason_to_leave_out(const BuildOptions& build_options) const {
    if (build_options.blocks == Blocks::automatic || options_.check_only ||
        options_.keep_oversized || !is_large()) {
      return std::nullopt;
    }
    const std::int64_t bytes = detail::planned_bytes(csr_, build_options);
    if (bytes <= oversize_factor * csr_bytes()) return std::nullopt;
    return "it needs " + std::to_string(bytes / csr_bytes()) +
           " times CSR's bytes or more; --keep-oversized times it";
  }

  void validate(const Multiply<T>& multiply, CaseResult& result) {
    const auto answers = validator_.ask(multiply, vectors_);
    if (const auto error = validator_.first_error(answers)) {
      result.outcome = Outcome::wrong;
      result.notes.push_back("outside the error bound: " + *error);
      return;
    }
    result.outcome = Outcome::valid;
    result.notes = left_out_;
    for (Peer& peer : peers_) {
      if (const auto disagreement = validator_.first_disagreement(peer.answers, answers)) {
        result.outcome = Outcome::disputed;
        result.notes.push_back("within the error bound, but " + peer.name +
                               " is not: " + *disagreement);
        peer.timed_multiply = {};
      } else {
        result.agrees_with.push_back(peer.name);
      }
    }
  }

  /// Adds the main sampler and, where launches count, the one that includes them.
  void add_samplers(const Multiply<T>& multiply, std::vector<Sampler>& samplers) const {
    const Call call = [&multiply] { multiply(1, 0); };
    samplers.push_back(testbed_.sampler(call));
    if (is_large()) return;
    if (Sampler launched = testbed_.launch_sampler(call)) samplers.push_back(std::move(launched));
  }

  const Csr<T>& csr_;
  const Options& options_;
  const Testbed& testbed_;
  std::vector<std::int32_t> offsets_;
  Validator<T> validator_;
  Vectors<T> vectors_;
  std::vector<Peer> peers_;
  std::vector<std::string> left_out_;
  std::vector<Entrant> entrants_;
};

/// Fills in the results of the variants that have `precision`; `matrix()` gives the matrix in it.
template <class T, class MakeMatrix>
void measure_in(Precision precision, const MakeMatrix& matrix, const Builder<T>& build,
                const Options& options, const Testbed& testbed, std::vector<CaseResult>& results) {
  std::vector<std::size_t> chosen;
  for (std::size_t v = 0; v < results.size(); ++v) {
    if (options.variants[v].precision == precision) chosen.push_back(v);
  }
  if (chosen.empty()) return;
  const auto shared_cause = failure_of([&] {
    const Csr<T>& csr = matrix();
    Contest<T> contest(csr, options, testbed);
    for (const std::size_t v : chosen) {
      const auto cause = failure_of([&] { contest.enter(options.variants[v], build, results[v]); });
      if (cause) mark_failed(results[v], *cause);
    }
    contest.time_all();
  });
  if (!shared_cause) return;
  for (const std::size_t v : chosen) mark_failed(results[v], *shared_cause);
}

Csr<float> rounded_to_float(Csr<double> csr) {
  std::vector<float> values = generators::zeros<float>(csr.entries());
  generators::in_parallel(csr.entries(),
                          [&](std::int64_t k) { values[k] = static_cast<float>(csr.values[k]); });
  return {csr.rows, csr.cols, std::move(csr.offsets), std::move(csr.columns), std::move(values)};
}

}  // namespace

std::vector<CaseResult> measure(const Case& measured, const Options& options,
                                const Testbed& testbed, const Engine& engine) {
  CaseResult common{.name = measured.name, .is_derived = measured.is_derived};
  Csr<double> csr;
  const auto cause = failure_of([&] { csr = measured.load(); });
  if (cause) mark_failed(common, *cause);
  common.rows = csr.rows;
  common.cols = csr.cols;
  common.entries = csr.entries();
  std::vector<CaseResult> results(options.variants.size(), common);
  if (cause) return results;

  const auto as_loaded = [&]() -> const Csr<double>& { return csr; };
  const auto rounded = [&] { return rounded_to_float(std::move(csr)); };
  measure_in<double>(Precision::f64, as_loaded, engine.f64, options, testbed, results);
  measure_in<float>(Precision::f32, rounded, engine.f32, options, testbed, results);
  return results;
}

}  // namespace bitspmv::bench
