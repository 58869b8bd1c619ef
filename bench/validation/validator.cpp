#include "bench/validation/validator.hpp"

#include <limits>
#include <sstream>

#include "matrices/random.hpp"

namespace bitspmv::bench {

using generators::RandomSequence;

template <class T>
std::vector<T> random_vector(std::int64_t size, std::uint64_t seed) {
  const RandomSequence random(seed, RandomSequence::Purpose::vectors);
  return tabulate<T>(size, [&](std::int64_t i) {
    return Number(random.symmetric_unit(i), random.symmetric_unit(size + i));
  });
}

template <class T>
std::vector<T> poisoned_vector(std::int64_t size) {
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  return tabulate<T>(size, [](std::int64_t) { return Number(nan, nan); });
}

void refuse_row(std::int64_t row) {
  throw Error("row " + std::to_string(row + 1) +
              " holds Inf or NaN, or overflows in this precision, so it cannot be validated");
}

template <class T>
Validator<T>::Validator(const Csr<T>& a)
    : x_(random_vector<T>(a.cols, 1)),
      old_ys_{poisoned_vector<T>(a.rows), random_vector<T>(a.rows, 2)} {
  for (std::size_t t = 0; t < trials.size(); ++t) {
    references_.emplace_back(a.view(), x(), old_ys_[t], narrowed<T>(trials[t].alpha),
                             narrowed<T>(trials[t].beta));
    for (std::int64_t row = 0; row < a.rows; ++row) {
      if (!io::is_finite(references_[t].value(row))) refuse_row(row);
    }
  }
}

template <class T>
Vectors<T> Validator<T>::vectors_on(const Testbed& testbed) const {
  return {Array<T>(x(), testbed), Array<T>(std::ssize(old_ys_[0]), testbed)};
}

template <class T>
auto Validator<T>::ask(const Multiply& multiply, const Vectors<T>& vectors) const -> Answers {
  Answers answers;
  for (std::size_t t = 0; t < trials.size(); ++t) {
    vectors.y.set(old_ys_[t]);
    multiply(trials[t].alpha, trials[t].beta);
    answers[t] = vectors.y.get();
  }
  return answers;
}

template <class T>
std::optional<std::string> Validator<T>::first_error(const Answers& answers,
                                                     double multiple) const {
  for (std::size_t t = 0; t < trials.size(); ++t) {
    if (const auto found = references_[t].first_mismatch(answers[t], multiple)) {
      return (std::ostringstream() << "in " << trials[t].name << ", " << *found).str();
    }
  }
  return std::nullopt;
}

template <class T>
std::optional<std::string> Validator<T>::first_disagreement(const Answers& peer,
                                                            const Answers& answers) const {
  for (std::size_t t = 0; t < trials.size(); ++t) {
    if (const auto found = references_[t].first_disagreement(peer[t], answers[t])) {
      return (std::ostringstream() << "in " << trials[t].name << ", " << *found).str();
    }
  }
  return std::nullopt;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T)                                        \
  template std::vector<T> random_vector(std::int64_t, std::uint64_t); \
  template std::vector<T> poisoned_vector(std::int64_t);              \
  template class Validator<T>;
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv::bench
