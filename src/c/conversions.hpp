// From C's arguments to C++'s. What the C++ interface checks is left to it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>

#include "bitspmv/bitspmv.h"
#include "bitspmv/error.hpp"

namespace bitspmv::c {

template <class T>
T* non_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(std::string(name) + " is a null pointer");
  return pointer;
}

/// The C constant's counterpart in `table`, which lists them by their number.
template <class T, std::size_t Count>
T look_up(const T (&table)[Count], int constant, const char* name) {
  if (constant < 0 || constant >= static_cast<int>(Count)) {
    throw Error(std::string(name) + " has the unknown value " + std::to_string(constant));
  }
  return table[constant];
}

/// The other way.
template <class T, std::size_t Count>
int constant_for(const T (&table)[Count], T value) {
  return static_cast<int>(std::find(table, table + Count, value) - table);
}

/// A struct's size in the first release that had it.
template <class Struct>
inline constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<bitspmv_build_options> = offsetof(bitspmv_build_options,
                                                                          expected_products);
template <>
inline constexpr std::size_t first_size<bitspmv_info> = offsetof(bitspmv_info, mirrored_entries);

/// The size of the caller's struct, which may come from an earlier or a later release's header.
template <class Struct>
std::size_t checked_size(const Struct* theirs, const char* name) {
  constexpr std::size_t max_size = 1024;  // Beyond it, the field was surely never set.
  const std::size_t size = non_null(theirs, name)->size;
  if (size < first_size<Struct> || size > max_size) {
    throw Error(std::string(name) + " has the size " + std::to_string(size) +
                "; start it from its BITSPMV_*_INIT");
  }
  return size;
}

/// Later fields default to zero, so one that is set asks for something that this release lacks.
template <class Struct>
Struct read_struct(const Struct* theirs, const char* name) {
  const std::size_t size = checked_size(theirs, name);
  const auto* const bytes = reinterpret_cast<const unsigned char*>(theirs);
  const std::size_t known = std::min(size, sizeof(Struct));
  if (std::any_of(bytes + known, bytes + size, [](auto byte) { return byte != 0; })) {
    throw Error(std::string(name) + " sets a field that bitspmv " + bitspmv_version() + " lacks");
  }
  Struct ours{};
  std::memcpy(&ours, theirs, known);
  return ours;
}

/// Fields that this release lacks become zero.
template <class Struct>
void write_struct(Struct* theirs, const Struct& ours, const char* name) {
  const std::size_t size = checked_size(theirs, name);
  std::memset(theirs, 0, size);
  std::memcpy(theirs, &ours, std::min(size, sizeof(Struct)));
  theirs->size = size;
}

template <class T>
std::span<const T> elements(const void* data, std::size_t count) {
  return {static_cast<const T*>(data), count};
}

template <class T>
std::span<T> elements(void* data, std::size_t count) {
  return {static_cast<T*>(data), count};
}

}  // namespace bitspmv::c
