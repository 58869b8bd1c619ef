#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "bitspmv/detail/any_view.hpp"
#include "bitspmv/options.hpp"
#include "kernels/kinds.hpp"

namespace bitspmv::detail {

/// A GPU's shared memory for column caches. Zero if it has too little, and for a CPU matrix.
struct CacheRoom {
  int ranges = 0;   ///< one for each multiprocessor
  int columns = 0;  ///< in each range
};

/// A device's sizes. They are totals, never what is free, so that a plan does not depend on timing.
struct DeviceRoom {
  CacheRoom column_cache{};
  double memory_bytes = std::numeric_limits<double>::infinity();
  double cache_bytes = 32 << 20;  ///< of the last level
};

/// The part of `Imposed` that back ends read.
struct ImposedForVectors {
  /// Whether several vectors go to their own kernels wherever they can, or to those for one.
  std::optional<bool> by_rows{};
  /// Whether a GPU's warps share blocks in those kernels.
  std::optional<bool> shared_blocks{};
};

/// Choices that are taken out of the builder's hands. Tests use them to reach, with small matrices,
/// what it would choose only for large ones.
struct Imposed {
  /// Unless it is empty, panel p gets the kind `panel_kinds[p % size]`.
  std::vector<KindId> panel_kinds{};
  /// Segments get a column cache whether it pays or not: on a GPU, of this size. An atomic matrix
  /// on the CPU prefetches x instead.
  std::optional<CacheRoom> column_cache{};
  /// Arrays of indices into the entries have 64 bits, even where 32 would do.
  bool wide_indices = false;
  std::optional<int> node_size{};
  // Each of these is taken wherever it is possible, or nowhere.
  std::optional<bool> windows{};
  std::optional<bool> mirroring{};
  std::optional<bool> local_tables{};
  std::optional<bool> reordering{};
  /// With more than one, all panels are segments.
  std::optional<int> slabs{};
  ImposedForVectors vectors{};
};

/// All that decides a matrix's blocks, apart from its entries.
struct Recipe {
  BuildOptions options{};
  ValueType type = ValueType::f64;  ///< of the vectors
  DeviceRoom room{};
  Imposed imposed{};

  /// Whether an array of indices up to `largest` gets 64 bits for each.
  [[nodiscard]] bool is_wide(std::int64_t largest) const {
    return imposed.wide_indices || largest > std::numeric_limits<std::uint32_t>::max();
  }
};

}  // namespace bitspmv::detail
