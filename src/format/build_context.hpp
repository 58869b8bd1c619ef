#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "format/host_arrays.hpp"
#include "format/join_tree.hpp"
#include "format/pattern.hpp"
#include "format/value_coder.hpp"

namespace bitspmv::detail {

/// The room that a device has for column caches: none on the CPU, or on a GPU with a small L1.
struct CacheRoom {
  int ranges = 0;   ///< one for each multiprocessor
  int columns = 0;  ///< in each range
};

/// The ways in which a back end wants its blocks laid out.
struct LayoutStyle {
  bool interleaves_columns = false;
  bool shares_rows_by_slots = true;  ///< false with atomic accumulation
  /// A row that does not fit is split if the segment has this much room left.
  int min_room_to_split = 0;
  CacheRoom cache_room{};
};

/// The scratch that a product needs. Kinds run one after another, so they share it.
struct ScratchSize {
  std::int64_t slots = 0;
  std::int64_t partials = 0;
};

/// What the builders of all kinds read, and where they put their arrays.
struct BuildContext {
  const Pattern& pattern;
  const ValueCoder& coder;
  LayoutStyle style;
  int threads;
  HostArrays& arrays;
  ScratchSize& scratch;

  /// `spare` more codes at the end are zero. GPU kernels read that far without using what they get.
  [[nodiscard]] void* allocate_codes(std::int64_t count, std::int64_t spare = 0) const {
    auto* const codes = arrays.allocate<std::byte>((count + spare) * coder.code_size());
    std::fill_n(codes + count * coder.code_size(), spare * coder.code_size(), std::byte{0});
    return codes;
  }

  /// The first of the slots for rows that `blocks` blocks share, if they need any.
  [[nodiscard]] std::int32_t add_slots(JoinTrees& trees, std::int32_t first_row,
                                       std::int64_t blocks) const {
    return blocks > 1 && style.shares_rows_by_slots ? trees.add(first_row, blocks) : no_slot;
  }

  [[nodiscard]] const Join* store_joins(const JoinTrees& trees, int slot_width) const {
    const std::int64_t slots = std::ssize(trees.joins());
    scratch.slots = std::max(scratch.slots, slots);
    scratch.partials = std::max(scratch.partials, slots * slot_width);
    return arrays.copy(trees.joins());
  }
};

/// The panels that one kind stores, in order.
using PanelList = std::vector<std::int64_t>;

}  // namespace bitspmv::detail
