// What the counting sorts by row share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "bitspmv/csr.hpp"
#include "io/messages.hpp"
#include "support/host_memory.hpp"
#include "support/parallel.hpp"

namespace bitspmv::io {

inline int assembly_threads(std::int64_t entries) {
  // Each thread scans every row index to find its own rows, so more threads gain little.
  constexpr std::int64_t most_threads = 8;
  // Less work than this does not pay for a thread.
  constexpr std::int64_t entries_per_thread = 1 << 16;
  return static_cast<int>(std::min<std::int64_t>(
      {detail::thread_count(0), most_threads, entries / entries_per_thread + 1}));
}

template <class Element>
void resize_for_scattering(std::vector<Element>& array, std::int64_t size) {
  array.reserve(static_cast<std::size_t>(size));
  detail::prefer_huge_pages(array.data(), array.capacity() * sizeof(Element));
  // The system's zeroing of new pages takes longer than the scattering, so all threads share it.
  constexpr std::int64_t page_bytes = 1 << 12;
  constexpr std::int64_t pages_at_once = 1 << 10;
  auto* const unused = reinterpret_cast<char*>(array.data() + array.size());
  const std::int64_t pages =
      (size - std::ssize(array)) * std::int64_t{sizeof(Element)} / page_bytes;
  detail::for_each_index(std::max<std::int64_t>(pages, 0), pages_at_once, assembly_threads(size),
                         [&](std::int64_t page) { unused[page * page_bytes] = 0; });
  array.resize(static_cast<std::size_t>(size));
}

/// All zeros.
template <class T>
Csr<T> allocate_csr(std::int64_t rows, std::int64_t cols, std::int64_t entries) {
  detail::require_memory(static_cast<double>(rows) * sizeof(std::int64_t) +
                             static_cast<double>(entries) * (sizeof(std::int32_t) + sizeof(T)),
                         "a " + shape(rows, cols) + " matrix");
  Csr<T> csr{.rows = rows, .cols = cols};
  resize_for_scattering(csr.offsets, rows + 1);
  resize_for_scattering(csr.columns, entries);
  resize_for_scattering(csr.values, entries);
  return csr;
}

}  // namespace bitspmv::io
