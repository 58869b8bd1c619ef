#include "bench/validator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "matrices/assemble.hpp"
#include "matrices/random.hpp"

namespace bitspmv::bench {
namespace {

using generators::in_parallel;
using generators::RandomSequence;
using generators::zeros;

constexpr std::int64_t rows_per_chunk = 1 << 14;

template <class T, class Element>
std::vector<T> tabulate(std::int64_t size, const Element& element) {
  std::vector<T> vector = zeros<T>(size);
  in_parallel(size, [&](std::int64_t i) { vector[i] = static_cast<T>(element(i)); });
  return vector;
}

template <class T>
std::vector<T> random_vector(std::int64_t size, std::uint64_t seed) {
  const RandomSequence random(seed, RandomSequence::Purpose::vectors);
  return tabulate<T>(size, [&](std::int64_t i) { return random.symmetric_unit(i); });
}

template <class T>
std::vector<T> poisoned_vector(std::int64_t size) {
  return tabulate<T>(size, [](std::int64_t) { return std::numeric_limits<T>::quiet_NaN(); });
}

template <class T>
std::span<const T> chunk_of(const std::vector<T>& vector, std::int64_t chunk) {
  const std::int64_t first = chunk * rows_per_chunk;
  return std::span(vector).subspan(first, std::min(rows_per_chunk, std::ssize(vector) - first));
}

template <class T>
void copy(std::span<T> to, std::span<const T> from, Device device, Stream stream) {
  if (device == Device::cuda) {
    detail::copy_and_wait(current_gpu, std::as_writable_bytes(to), std::as_bytes(from), stream);
  } else {
    in_parallel(std::ssize(to), [&](std::int64_t i) { to[i] = from[i]; });
  }
}

}  // namespace

template <class T>
Vectors<T>::Vectors(std::span<const T> x, std::int64_t rows, Device device, Stream stream)
    : device_(device), stream_(stream), x_(x) {
  if (device == Device::cuda) {
    gpu_x_ = DeviceBuffer<T>(x);
    gpu_y_ = DeviceBuffer<T>(static_cast<std::size_t>(rows));
    x_ = {gpu_x_.data(), gpu_x_.size()};
    y_ = {gpu_y_.data(), gpu_y_.size()};
  } else {
    host_y_ = zeros<T>(rows);
    y_ = host_y_;
  }
}

template <class T>
void Vectors<T>::set_y(std::span<const T> host) const {
  copy(y_, host, device_, stream_);
}

template <class T>
void Vectors<T>::get_y(std::span<T> host) const {
  copy<T>(host, y_, device_, stream_);
}

template <class T>
Validator<T>::Validator(const Csr<T>& a)
    : x_(random_vector<T>(a.cols, 1)),
      trials_{{{"y = A x", 1, 0, poisoned_vector<T>(a.rows)},
               {"y = 0.75 A x - 2.5 y", 0.75, -2.5, random_vector<T>(a.rows, 2)}}} {
  for (Trial& trial : trials_) compute_references(a, trial);
}

template <class T>
void Validator<T>::compute_references(const Csr<T>& a, Trial& trial) const {
  trial.references.resize((a.rows + rows_per_chunk - 1) / rows_per_chunk);
  in_parallel(std::ssize(trial.references), [&](std::int64_t chunk) {
    const std::int64_t first_row = chunk * rows_per_chunk;
    const std::span<const T> y = chunk_of(trial.y, chunk);
    auto rows = a.view();
    rows.rows = std::ssize(y);
    rows.offsets = rows.offsets.subspan(first_row, y.size() + 1);
    const auto& reference = trial.references[chunk].emplace(rows, x(), y, trial.alpha, trial.beta);
    for (std::size_t row = 0; row < y.size(); ++row) {
      if (std::isfinite(reference.value(row))) continue;
      throw Error("row " + std::to_string(first_row + row + 1) +
                  " holds Inf or NaN, or overflows in this precision, so it cannot be validated");
    }
  });
}

template <class T>
auto Validator<T>::ask(const Multiply<T>& multiply, const Vectors<T>& vectors) const -> Answers {
  Answers answers;
  for (std::size_t t = 0; t < trial_count; ++t) {
    vectors.set_y(trials_[t].y);
    multiply(trials_[t].alpha, trials_[t].beta);
    answers[t] = zeros<T>(std::ssize(trials_[t].y));
    vectors.get_y(answers[t]);
  }
  return answers;
}

template <class T>
template <class Compare>
std::optional<std::string> Validator<T>::first_mismatch(const Compare& compare) const {
  for (std::size_t t = 0; t < trial_count; ++t) {
    const auto& references = trials_[t].references;
    std::vector<std::optional<validation::Mismatch>> mismatches(references.size());
    in_parallel(std::ssize(references), [&](std::int64_t chunk) {
      mismatches[chunk] = compare(*references[chunk], t, chunk);
    });
    for (std::int64_t chunk = 0; chunk < std::ssize(mismatches); ++chunk) {
      if (!mismatches[chunk]) continue;
      mismatches[chunk]->row += chunk * rows_per_chunk;
      std::ostringstream text;
      text << "in " << trials_[t].name << ", " << *mismatches[chunk];
      return text.str();
    }
  }
  return std::nullopt;
}

template <class T>
std::optional<std::string> Validator<T>::first_error(const Answers& answers) const {
  return first_mismatch([&](const auto& reference, std::size_t t, std::int64_t chunk) {
    return reference.first_mismatch(chunk_of(answers[t], chunk));
  });
}

template <class T>
std::optional<std::string> Validator<T>::first_disagreement(const Answers& peer,
                                                            const Answers& answers) const {
  return first_mismatch([&](const auto& reference, std::size_t t, std::int64_t chunk) {
    return reference.first_disagreement(chunk_of(peer[t], chunk), chunk_of(answers[t], chunk));
  });
}

template class Vectors<float>;
template class Vectors<double>;
template class Validator<float>;
template class Validator<double>;

}  // namespace bitspmv::bench
