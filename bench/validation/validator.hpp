// The products that each library must get right before it is timed.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/baselines/baseline.hpp"
#include "bench/testbeds/array.hpp"
#include "bench/validation/error_bound.hpp"

namespace bitspmv::bench {

/// The x and y that a `Multiply` is made for, in one device's memory.
template <class T>
struct Vectors {
  Array<T> x;
  Array<T> y;
};

/// Each part of each element is uniform in (−1, 1).
template <class T>
[[nodiscard]] std::vector<T> random_vector(std::int64_t size, std::uint64_t seed);

/// Full of NaN.
template <class T>
[[nodiscard]] std::vector<T> poisoned_vector(std::int64_t size);

struct Trial {
  const char* name;
  Number alpha;
  Number beta;
};
inline constexpr std::array<Trial, 2> trials{
    {{"y = A x", 1, 0}, {"y = alpha A x + beta y", {0.75, 0.5}, {-2.5, 0.25}}}};

/// Throws the `Error` for a row whose reference is not finite.
[[noreturn]] void refuse_row(std::int64_t row);

/// Both trials on a random x: the first into a y full of NaN, and the second on a random y.
template <class T>
class Validator {
 public:
  /// The y of each trial.
  using Answers = std::array<std::vector<T>, trials.size()>;

  /// `a` is op(A), written out. Throws `Error` where the bound does not apply: to Inf, NaN and
  /// overflow.
  explicit Validator(const Csr<T>& a);

  [[nodiscard]] std::span<const T> x() const { return x_; }
  [[nodiscard]] Vectors<T> vectors_on(const Testbed& testbed) const;
  [[nodiscard]] Answers ask(const Multiply& multiply, const Vectors<T>& vectors) const;

  /// Describes the first row outside `multiple` times the error bound.
  [[nodiscard]] std::optional<std::string> first_error(const Answers& answers,
                                                       double multiple = 1) const;
  /// Describes the first row in which `peer` is over twice the bound away from `answers`.
  [[nodiscard]] std::optional<std::string> first_disagreement(const Answers& peer,
                                                              const Answers& answers) const;

 private:
  std::vector<T> x_;
  Answers old_ys_;
  std::vector<validation::Reference<T>> references_;
};

}  // namespace bitspmv::bench
