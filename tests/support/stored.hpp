// A job's numbers, in the matrix's type and the back end's memory.
#pragma once

#include "tests/support/guarded_vector.hpp"
#include "tests/support/solver_subject.hpp"

namespace bitspmv::test {

template <class T>
T narrowed(Number number) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(number.real());
  } else {
    return static_cast<T>(number);
  }
}

template <class T>
std::vector<T> narrowed(const Numbers& numbers) {
  std::vector<T> narrow(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) narrow[i] = narrowed<T>(numbers[i]);
  return narrow;
}

/// Guarded numbers. Unless asked for more, they have only their type's alignment.
template <class T>
class Stored {
 public:
  explicit Stored(const Numbers& numbers, bool is_aligned = false)
      : parts_(parts_of(narrowed<T>(numbers)), is_aligned ? 128 : 129) {}

  [[nodiscard]] std::span<T> span() {
    return {reinterpret_cast<T*>(parts_.span().data()), parts_.span().size() / width};
  }
  [[nodiscard]] OnDevice<T> place(std::size_t i = 0) { return on_device(span().data() + i); }

  [[nodiscard]] Numbers read(Stream stream) const {
    const std::vector<Real<T>> parts = parts_.read(stream);
    Numbers numbers(parts.size() / width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = {parts[i * width], width == 2 ? parts[i * width + 1] : 0};
    }
    return numbers;
  }

  [[nodiscard]] bool holds(const Numbers& numbers, Stream stream) const {
    return same_bits(narrowed<T>(read(stream)), narrowed<T>(numbers));
  }

  void write(const Numbers& numbers, Stream stream) {
    parts_.write(parts_of(narrowed<T>(numbers)), stream);
  }

 private:
  static constexpr std::size_t width = std::is_floating_point_v<T> ? 1 : 2;

  static std::span<const Real<T>> parts_of(const std::vector<T>& numbers) {
    return {reinterpret_cast<const Real<T>*>(numbers.data()), numbers.size() * width};
  }

  GuardedVector<Real<T>> parts_;
};

}  // namespace bitspmv::test
