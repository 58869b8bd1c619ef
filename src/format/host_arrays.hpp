#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "support/host_memory.hpp"

namespace bitspmv::detail {

/// Goes before each of a build's large allocations.
template <class Element>
void require_room(std::int64_t count) {
  require_memory(static_cast<double>(count) * sizeof(Element), "building the matrix");
}

/// Owns the arrays that a matrix's layouts point to.
class HostArrays {
 public:
  /// Uninitialised, so that the threads that fill an array are the first to touch it. Null if
  /// empty.
  template <class Element>
  [[nodiscard]] Element* allocate(std::int64_t count) {
    static_assert(alignof(Element) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
    if (count == 0) return nullptr;
    const std::size_t bytes = count * sizeof(Element);
    require_room<Element>(count);
    arrays_.push_back({std::make_unique_for_overwrite<std::byte[]>(bytes), bytes});
    prefer_huge_pages(arrays_.back().data.get(), bytes);
    return reinterpret_cast<Element*>(arrays_.back().data.get());
  }

  template <class Element>
  [[nodiscard]] const Element* copy(const std::vector<Element>& elements) {
    auto* const array = allocate<Element>(std::ssize(elements));
    std::copy(elements.begin(), elements.end(), array);
    return array;
  }

  /// The whole of the array that starts at `data`.
  [[nodiscard]] std::span<const std::byte> find(const void* data) const {
    for (const Array& array : arrays_) {
      if (array.data.get() == data) return {array.data.get(), array.bytes};
    }
    return {};
  }

  [[nodiscard]] std::int64_t bytes() const {
    std::size_t total = 0;
    for (const Array& array : arrays_) total += array.bytes;
    return static_cast<std::int64_t>(total);
  }

 private:
  struct Array {
    std::unique_ptr<std::byte[]> data;
    std::size_t bytes;
  };
  std::vector<Array> arrays_;
};

}  // namespace bitspmv::detail
