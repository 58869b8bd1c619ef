// The memory that one product needs on the CPU while it runs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include "backend.hpp"
#include "kernels/cpu/kernel_table.hpp"
#include "support/host_memory.hpp"
#include "term_places.hpp"

namespace bitspmv::detail {

struct CpuScratchShape {
  explicit CpuScratchShape(const BlockedMatrix& matrix)
      : size(matrix.scratch),
        terms(TermPlaces(matrix).count()),
        cols(matrix.cols),
        elements(std::int64_t{matrix.rows} + matrix.cols) {
    for (const Slab& slab : matrix.slabs) {
      packed_x = std::max<std::int64_t>(packed_x, slab.layouts[Segments{}].cache.size);
      Kinds::for_each(
          [&](auto kind) { has_slots[id_of(kind)] |= slab.layouts[kind].joins != nullptr; });
    }
  }

  ScratchSize size;
  std::int64_t terms;
  std::int64_t cols;
  std::int64_t elements;  ///< of x and y together
  std::int64_t packed_x = 0;
  std::array<bool, Kinds::size> has_slots{};
};

template <class T>
struct CpuScratch final : Scratch {
  /// Each kind has its own, so that no thread waits for another to finish a kind.
  struct Slots {
    std::vector<T> partials;
    std::vector<std::uint32_t> arrivals;
  };

  CpuScratch(const CpuScratchShape& shape, int most_vectors)
      : width(scratch_width(most_vectors)),
        has_slots(shape.size.slots > 0),
        bays(bays_for(shape, width)),
        terms(shape.terms),
        packed_x(shape.packed_x) {
    vectors.reserve(shape.size.vector_elements);
    prefer_huge_pages(vectors.data(), shape.size.vector_elements * sizeof(T));
    vectors.resize(shape.size.vector_elements);
    for (KindId id = 0; id < Kinds::size; ++id) {
      if (!shape.has_slots[id]) continue;
      slots[id].partials.resize(shape.size.partials * width,
                                T(std::numeric_limits<float>::quiet_NaN()));
      slots[id].arrivals.resize(shape.size.slots * bays);
    }
    if (width == 1) return;
    // It is not touched here, so it takes no pages from a caller whose vectors are never copied.
    const std::size_t bytes =
        std::max(shape.elements, shape.cols * bays) * staged_width() * sizeof(T);
    std::size_t room = bytes + cpu::cache_line_bytes;
    staging = std::make_unique_for_overwrite<std::byte[]>(room);
    void* start = staging.get();
    staged = static_cast<T*>(std::align(cpu::cache_line_bytes, bytes, start, room));
    prefer_huge_pages(staged, bytes);
  }

  /// Vectors are copied into the other order this many at a time.
  [[nodiscard]] int staged_width() const { return std::min(width, cpu::pack_lanes); }

  template <class Element>
  [[nodiscard]] Element* start_of_bay(std::vector<Element>& all, int bay) const {
    return all.data() + all.size() / bays * bay;
  }

  std::mutex staging_mutex;  ///< for `staged`; it is taken before the other
  std::mutex mutex;
  int width;  ///< the vectors that the slots have room for
  bool has_slots;
  /// The equal parts of `slots` and `staged` in which threads can each multiply a staged slice.
  int bays;
  std::array<Slots, Kinds::size> slots;
  std::vector<Term<T>> terms;
  std::vector<T> vectors;
  std::vector<T> packed_x;
  std::unique_ptr<std::byte[]> staging;
  T* staged = nullptr;  ///< in `staging`

 private:
  static int bays_for(const CpuScratchShape& shape, int width) {
    constexpr std::int64_t most_bytes = 32 << 20;
    const std::int64_t bay_bytes =
        std::max<std::int64_t>(shape.cols, 1) * cpu::pack_lanes * sizeof(T);
    return static_cast<int>(
        std::clamp<std::int64_t>(most_bytes / bay_bytes, 1, divide_up(width, cpu::pack_lanes)));
  }
};

}  // namespace bitspmv::detail
