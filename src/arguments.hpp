// Checks of the arguments that several of Matrix's members take.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "bitspmv/error.hpp"

namespace bitspmv::detail {

template <class Enum>
void check_enum(Enum value, Enum last, const char* name) {
  if (value < Enum{} || value > last) {
    throw Error(std::string(name) + " has the unknown value " +
                std::to_string(static_cast<int>(value)));
  }
}

inline void check_vector_count(int vectors) {
  if (vectors < 0)
    throw Error("vectors is " + std::to_string(vectors) + ", but must not be negative");
}

inline void check_address(const void* address, std::size_t alignment, const char* name) {
  if (address == nullptr) throw Error(std::string(name) + " is a null pointer");
  if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) {
    throw Error(std::string(name) + " is not aligned to " + std::to_string(alignment) + " bytes");
  }
}

/// `dimension` completes "the matrix has `size` …".
template <class T>
void check_vector(std::span<T> vector, const char* name, std::int64_t size, const char* dimension) {
  if (std::cmp_not_equal(vector.size(), size)) {
    throw Error(std::string(name) + " has " + std::to_string(vector.size()) +
                " elements, but the matrix has " + std::to_string(size) + " " + dimension);
  }
  if (!vector.empty()) check_address(vector.data(), alignof(T), name);
}

template <class First, class Second>
void check_disjoint(std::span<First> first, const char* first_name, std::span<Second> second,
                    const char* second_name) {
  const auto first_begin = reinterpret_cast<std::uintptr_t>(first.data());
  const auto second_begin = reinterpret_cast<std::uintptr_t>(second.data());
  if (!first.empty() && !second.empty() && first_begin < second_begin + second.size_bytes() &&
      second_begin < first_begin + first.size_bytes()) {
    throw Error(std::string(first_name) + " and " + second_name + " overlap");
  }
}

}  // namespace bitspmv::detail
