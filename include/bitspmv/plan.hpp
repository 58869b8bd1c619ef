// What the planner made of a matrix.
#pragma once

#include <cstdint>
#include <vector>

#include "bitspmv/options.hpp"

namespace bitspmv {

/// How the values are stored. Every form gives back the bits that it was given.
enum class ValueStorage {
  full,     ///< as they came
  fp32,     ///< doubles that came as floats, or are all exact as floats
  table,    ///< one-byte codes into a table of at most 256 values
  uniform,  ///< one value for all entries
};

/// Consecutive rows that are stored as one kind of block.
struct RowRange {
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  Blocks kind = Blocks::segment;  ///< never `automatic`
};

struct Plan {
  std::vector<RowRange> ranges{};  ///< every row, in order; neighbours differ in kind
  ValueStorage values = ValueStorage::full;
  std::int64_t blocks = 0;
  std::int64_t bytes = 0;             ///< values, bitmaps, offsets and padding
  int node_size = 0;                  ///< the side of the node tiles; 0 if there are none
  std::int64_t mirrored_entries = 0;  ///< those that read their mirror image's value
  std::int64_t windowed_blocks = 0;   ///< segments with 16-bit columns from several bases
  bool has_local_tables = false;      ///< `values` is `table`, and each run of values has its own
  bool is_reordered = false;          ///< `ranges` then count the rows in their stored order
  int slabs = 1;                      ///< ranges of columns that are multiplied in turn
};

}  // namespace bitspmv
