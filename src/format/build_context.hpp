#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "bitspmv/error.hpp"
#include "format/blocked_matrix.hpp"
#include "format/input/pattern.hpp"
#include "format/join_tree.hpp"
#include "format/recipe.hpp"
#include "format/values/code_writer.hpp"

namespace bitspmv::detail {

/// What a kind's builder reads, and where it puts its arrays.
template <class Executor>
struct BuildContext {
  Executor& executor;
  Pattern pattern;
  CodeWriter writer;
  const Recipe& recipe;
  BlockedMatrix& matrix;
  std::int64_t first_code;  ///< where this kind's codes start among all the matrix's

  /// Whether updates will go through the kind's `for_each_source`, and not through a map.
  [[nodiscard]] bool updates_without_map() const {
    return recipe.options.updatable && writer.map.data == nullptr;
  }

  /// False with atomic accumulation.
  [[nodiscard]] bool shares_rows_by_slots() const {
    return recipe.options.accumulate == Accumulate::segmented;
  }

  template <class Element>
  [[nodiscard]] Element* add_array(std::int64_t count) const {
    return matrix.keep(allocate<Element>(executor, count));
  }

  [[nodiscard]] Join* add_joins(std::int64_t slots, int slot_width) const {
    if (slots > std::numeric_limits<std::int32_t>::max()) {
      throw Error("the matrix has too many blocks that share rows");
    }
    matrix.scratch.slots = std::max(matrix.scratch.slots, slots);
    matrix.scratch.partials = std::max(matrix.scratch.partials, slots * slot_width);
    return add_array<Join>(slots);
  }

  /// For the kind's layout.
  [[nodiscard]] const void* codes() const { return matrix.codes.address_of(first_code); }
};

}  // namespace bitspmv::detail
