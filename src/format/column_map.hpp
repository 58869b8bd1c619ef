#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bitspmv::detail {

/// A number for each of a bounded set of columns, 0 at first. It takes one probe for each entry of
/// a matrix, which a map with linked nodes would make several times slower.
class ColumnMap {
 public:
  struct Item {
    std::int32_t column = vacant;
    std::int32_t number = 0;
  };
  static constexpr std::int32_t vacant = -1;

  explicit ColumnMap(std::size_t max_columns) : items_(std::bit_ceil(2 * max_columns + 1)) {}

  std::int32_t& operator[](std::int32_t column) {
    Item& item = items_[place_of(column)];
    item.column = column;
    return item.number;
  }
  [[nodiscard]] std::int32_t find(std::int32_t column) const {
    return items_[place_of(column)].number;
  }
  /// In no useful order, and with vacant ones.
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

 private:
  [[nodiscard]] std::size_t place_of(std::int32_t column) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const std::size_t mask = items_.size() - 1;
    std::size_t place = static_cast<std::uint64_t>(column) * golden_ratio >> 32 & mask;
    while (items_[place].column != column && items_[place].column != vacant) {
      place = (place + 1) & mask;
    }
    return place;
  }

  std::vector<Item> items_;
};

}  // namespace bitspmv::detail
