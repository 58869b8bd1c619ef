// What every kind of measurement reports.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/variant.hpp"

namespace bitspmv::bench {

/// Each outranks those before it.
enum class Outcome {
  valid,     ///< within the error bound, and every peer agrees
  left_out,  ///< a forced kind that is too large to be worth timing
  failed,    ///< the matrix could not be loaded, built or run
  disputed,  ///< within the bound, but a peer is not; that peer has no time
  wrong,     ///< outside the bound, so it has no time
};
constexpr auto names(Outcome) {
  return std::array{"valid", "left out", "failed", "disputed", "wrong"};
}

/// With 32-bit offsets and columns.
constexpr std::int64_t csr_bytes(std::int64_t rows, std::int64_t entries,
                                 std::int64_t value_bytes) {
  return entries * (value_bytes + 4) + (rows + 1) * 4;
}

/// In CSR bytes. Below it a case may stay in a GPU's cache, and launching it counts.
inline constexpr std::int64_t large_case_bytes = std::int64_t{64} << 20;

/// What any result says about its case.
struct Record {
  std::string name{};
  bool is_derived = false;
  Outcome outcome = Outcome::valid;
  std::vector<std::string> notes{};
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::string file{};         ///< as `Case` has it
  std::string fingerprint{};  ///< likewise

  void note(Outcome found, const std::string& cause) {
    outcome = std::max(outcome, found);
    notes.push_back(cause);
  }
};

/// One suite in one variant.
template <class Result>
struct TableOf {
  std::string suite;
  Variant variant;
  std::size_t suite_size = 0;  ///< before any filter
  std::vector<Result> results{};

  [[nodiscard]] std::size_t valid_cases() const {
    return std::ranges::count(results, Outcome::valid, &Record::outcome);
  }
};

/// Absent where what it needs was not measured, or was wrong.
using Figure = std::optional<double>;

/// Absent unless the divisor is positive.
[[nodiscard]] inline Figure ratio(Figure dividend, Figure divisor) {
  return dividend && divisor && *divisor > 0 ? *dividend / *divisor : Figure();
}

struct Timing {
  std::string name{};
  double seconds = 0;
  Figure launch_seconds{};  ///< with plain launches: small cases on a GPU
  Figure spread{};          ///< the samples' interquartile range, over their median
  Figure launch_spread{};
};

/// Absent if it was not timed.
using Step = std::optional<Timing>;

[[nodiscard]] inline Figure time_of(const std::optional<Timing>& timing) {
  return timing ? timing->seconds : Figure();
}

[[nodiscard]] inline std::optional<Timing> first_of(std::span<const Timing> timings) {
  return timings.empty() ? std::nullopt : std::optional(timings.front());
}

inline void sort_fastest_first(std::span<Timing> timings) {
  std::sort(timings.begin(), timings.end(),
            [](const Timing& a, const Timing& b) { return a.seconds < b.seconds; });
}

/// The seconds of the first of such a sorted list.
[[nodiscard]] inline Figure fastest(std::span<const Timing> timings) {
  return time_of(first_of(timings));
}

/// The means of a figure over the cases that have it.
class Mean {
 public:
  void add(Figure figure) {
    if (!figure) return;
    ++cases_;
    sum_ += *figure;
    log_sum_ += std::log(*figure);
  }

  [[nodiscard]] int cases() const { return cases_; }
  [[nodiscard]] Figure arithmetic() const { return cases_ > 0 ? sum_ / cases_ : Figure(); }
  [[nodiscard]] Figure geometric() const {
    return cases_ > 0 ? std::exp(log_sum_ / cases_) : Figure();
  }

 private:
  int cases_ = 0;
  double sum_ = 0;
  double log_sum_ = 0;
};

/// The least of a figure over the cases that have it.
struct Worst {
  Figure figure;
  std::string name;  ///< of its case

  void add(Figure other, const std::string& other_name) {
    if (other && (!figure || other < figure)) *this = {other, other_name};
  }
};

}  // namespace bitspmv::bench
