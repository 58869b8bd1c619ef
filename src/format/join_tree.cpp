#include "format/join_tree.hpp"

#include <algorithm>
#include <limits>

#include "bitspmv/error.hpp"

namespace bitspmv::detail {

std::int32_t JoinTrees::add(std::int32_t first_row, std::int64_t blocks) {
  const auto first_leaf = static_cast<std::int32_t>(joins_.size());
  for (std::int64_t slots = blocks; slots > 1; slots = divide_up(slots, fan_in_)) {
    const std::int64_t level = std::ssize(joins_);
    const std::int64_t next_level = level + slots;
    if (next_level + slots > std::numeric_limits<std::int32_t>::max()) {
      throw Error("the matrix has too many blocks that share rows");
    }
    for (std::int64_t slot = 0; slot < slots; ++slot) {
      const std::int64_t join = slot / fan_in_;
      joins_.push_back(
          {.first_slot = static_cast<std::int32_t>(level + join * fan_in_),
           .slots = static_cast<std::int32_t>(std::min(fan_in_, slots - join * fan_in_)),
           .parent_slot = slots > fan_in_ ? static_cast<std::int32_t>(next_level + join) : no_slot,
           .row = level == first_leaf ? first_row : no_row});
    }
  }
  return first_leaf;
}

}  // namespace bitspmv::detail
