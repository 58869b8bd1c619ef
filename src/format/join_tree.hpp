#pragma once

#include <cstdint>
#include <vector>

#include "kernels/joins.hpp"

namespace bitspmv::detail {

/// Lays out the slots and joins of one block kind.
class JoinTrees {
 public:
  explicit JoinTrees(int slot_width) : fan_in_(join_fan_in(slot_width)) {}

  /// Adds the tree for rows that `blocks` blocks share. Their slots are consecutive, from the one
  /// returned.
  std::int32_t add(std::int32_t first_row, std::int64_t blocks);

  /// For each slot, its join.
  [[nodiscard]] const std::vector<Join>& joins() const { return joins_; }

 private:
  std::int64_t fan_in_;
  std::vector<Join> joins_;
};

}  // namespace bitspmv::detail
