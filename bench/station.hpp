// The side of a run that touches the device. It answers in JSON, since it may be another process.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/engine.hpp"
#include "bench/jobs.hpp"

namespace bitspmv::bench {

class Station {
 public:
  static constexpr std::int64_t about_the_machine = -1;

  /// It sets up nothing until it is asked.
  Station(const Options& options, Engine engine, std::span<const Job> jobs)
      : options_(options), engine_(std::move(engine)), jobs_(jobs) {}

  /// A report with the results of the job of that number, or `about_the_machine`.
  [[nodiscard]] std::string operator()(std::int64_t request);

 private:
  void set_up();
  [[nodiscard]] Report describe();
  [[nodiscard]] Report measure_job(const Job& job);
  /// Measured when it is first needed.
  [[nodiscard]] double read_ceiling();

  const Options& options_;
  Engine engine_;
  std::span<const Job> jobs_;
  std::shared_ptr<const Testbed> testbed_;
  std::string why_not_a_gpu_;
  Figure read_ceiling_;
};

}  // namespace bitspmv::bench
