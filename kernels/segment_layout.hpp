// Segment blocks: up to 256 consecutive entries, in row order.
//
//   row        7 7 7 8 10 10 11 …
//   values     a b c d e  f  g  …    from the block's offset, unpadded
//   columns    0 4 9 2 3  9  5  …    16 bits, from the block's base
//   row ends   0 0 1 1 0  1  0  …    bitmap; the last entry always ends a row
//   occupied   1 1 0 1 1 …           bitmap over the rows, read only if one is empty (here row 9)
//
// Columns and bitmaps have a fixed size for each block, so a warp can load them without waiting for
// the block's header. The first and the last row may continue in other blocks.
//
// On the CPU, each of 8 lanes takes `steps` = ⌈entries / 8⌉ consecutive entries, one at each step.
// Values and columns are stored step by step, padded to a multiple of 8. Each lane has 32 bits of
// row ends, with step 0 in the highest bit:
//
//   lane       0 1 2 … 7   0 1 2 … 7   0 1 2 … 7       with 3 steps
//   entry      0 3 6 … 21  1 4 7 … 22  2 5 8 … 23
#pragma once

#include <cstdint>

#include "bitspmv/options.hpp"
#include "kernels/joins.hpp"

namespace bitspmv::detail {

inline constexpr int segment_entries = 256;
inline constexpr int segment_rows = 256;
inline constexpr int segment_lane_entries = segment_entries / warp_lanes;

inline constexpr int cpu_segment_lanes = 8;

/// A block whose columns span less stores 16-bit offsets. Any other has windows if they cover its
/// columns, or else is wide and stores 32 bits.
inline constexpr std::int32_t narrow_column_span = 1 << 16;

/// With windows, the upper 3 bits of a stored column choose a base, and the other 13 add to it.
struct alignas(16) ColumnWindows {
  static constexpr int count = 8;
  static constexpr int offset_bits = 13;
  static constexpr std::int32_t width = 1 << offset_bits;

  std::int32_t bases[count];  ///< rising

  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t column_of(std::int32_t code) const {
    return bases[code >> offset_bits] + (code & (width - 1));
  }
};

struct alignas(16) SegmentBlock {
  enum Flag : std::int64_t {
    wide = 1,
    empty_rows = 2,
    shared_first_row = 4,
    shared_last_row = 8,  ///< never set in a block of one row
    windowed = 16,
  };

  std::int64_t fields;  ///< `Flag`s | `make_fields`; nvcc would read bit-fields byte by byte
  std::int32_t first_row;
  std::int32_t base;  ///< the lowest column; 0 with windows; if wide, the index in `high_columns`

  static BITSPMV_HOST_DEVICE constexpr std::int64_t make_fields(std::int64_t first_value, int steps,
                                                                int rows) {
    return first_value << 20 | steps << 14 | rows << 5;
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t first_value() const { return fields >> 20; }
  /// The entries that each CPU lane takes: ⌈entries / 8⌉. 0 in a GPU's layout.
  [[nodiscard]] BITSPMV_HOST_DEVICE int steps() const {
    return static_cast<int>(fields >> 14 & 0x3F);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE int rows() const {
    return static_cast<int>(fields >> 5 & 0x1FF);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE bool has(Flag flag) const { return (fields & flag) != 0; }
};

/// 16 bits for each entry. GPU lane l takes entries l, l + 32, …, so a GPU's layout stores those
/// side by side, for one 16-byte load.
struct alignas(16) SegmentColumns {
  std::uint16_t halves[segment_entries];
};

BITSPMV_HOST_DEVICE constexpr int interleaved_position(int entry) {
  return entry % warp_lanes * segment_lane_entries + entry / warp_lanes;
}

struct alignas(8) SegmentBitmap {
  std::uint8_t bytes[segment_entries / 8];

  [[nodiscard]] BITSPMV_HOST_DEVICE bool has(int bit) const {
    return (bytes[bit / 8] >> bit % 8 & 1) != 0;
  }
};

/// The bit of the row ends that stands for a step of one of the CPU's lanes.
BITSPMV_HOST_DEVICE constexpr int end_bit_of(int lane, int step) { return lane * 32 + 31 - step; }

/// Goes through a block's entries in row order, on either device.
class SegmentCursor {
 public:
  BITSPMV_HOST_DEVICE explicit SegmentCursor(const SegmentBlock& block) : steps_(block.steps()) {}

  [[nodiscard]] BITSPMV_HOST_DEVICE int value_position() const {
    return steps_ > 0 ? step_ * cpu_segment_lanes + lane_ : step_;
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE int column_position() const {
    return steps_ > 0 ? value_position() : interleaved_position(step_);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE int end_bit() const {
    return steps_ > 0 ? end_bit_of(lane_, step_) : step_;
  }

  BITSPMV_HOST_DEVICE void advance() {
    if (++step_ != steps_) return;
    step_ = 0;
    ++lane_;
  }

 private:
  int steps_;
  int lane_ = 0;
  int step_ = 0;  ///< on a GPU, the entry
};

struct alignas(8) SegmentSlots {
  std::int32_t first_row;
  std::int32_t last_row;
};

/// Which of the caller's values a block holds.
struct SegmentSource {
  std::int64_t first_entry;
  std::int64_t entries;
};

/// For each range of `range_blocks` blocks, a list of columns whose x a product first copies to a
/// compact array: shared memory on a GPU. With a cache every block is wide, and a stored column
/// c < 0 means element ~c of the list. The CPU has one range, which lists every column in use.
struct ColumnCache {
  const std::int32_t* columns;  ///< `size` for each range; absent without a cache
  std::int32_t size;
  std::int32_t range_blocks;
};

struct SegmentLayout {
  static constexpr int slot_width = 1;

  std::int64_t block_count;
  const SegmentBlock* blocks;
  const SegmentColumns* columns;
  const SegmentColumns* high_columns;
  const ColumnWindows* windows;  ///< one for each block; absent if none is windowed
  const SegmentBitmap* row_ends;
  const SegmentBitmap* occupied_rows;  ///< absent if no row is empty
  const SegmentSlots* slots;           ///< absent if no row is shared
  const void* codes;
  const Join* joins;
  std::int32_t deferred_slots;  ///< the number of slots if `join_kernel` adds them up; else 0
  bool prefetches_x;            ///< on the CPU, each block prefetches the x that the next one reads
  bool streams;  ///< on a GPU, the blocks are too many to stay in L2, and must not evict x
  ColumnCache cache;
  const SegmentSource* sources;  ///< only in a matrix that is updated without a map

  template <class Visitor>
  void for_each_array(const Visitor& visit) {
    visit(blocks, columns, high_columns, windows, row_ends, occupied_rows, slots, codes, joins,
          cache.columns, sources);
  }

  /// Calls `visit(row, column, position)` for each entry of a block. `position` is in `codes`.
  template <class Visitor>
  BITSPMV_TASK void for_each_entry(std::int64_t index, const Visitor& visit) const {
    const SegmentBlock block = blocks[index];
    const std::uint16_t* const low = columns[index].halves;
    const std::uint16_t* const high =
        block.has(SegmentBlock::wide) ? high_columns[block.base].halves : nullptr;
    SegmentCursor cursor(block);
    for (int row = 0; row < block.rows(); ++row) {
      if (block.has(SegmentBlock::empty_rows) && !occupied_rows[index].has(row)) continue;
      for (bool is_last = false; !is_last; cursor.advance()) {
        const int at = cursor.column_position();
        std::int32_t column = (high != nullptr ? high[at] << 16 : block.base) + low[at];
        if (block.has(SegmentBlock::windowed)) column = windows[index].column_of(column);
        if (column < 0) column = cache.columns[index / cache.range_blocks * cache.size + ~column];
        visit(block.first_row + row, column, block.first_value() + cursor.value_position());
        is_last = row_ends[index].has(cursor.end_bit());
      }
    }
  }
};

/// kinds.hpp describes the members.
struct Segments {
  using Layout = SegmentLayout;
  static constexpr const char* name = "segments";
  static constexpr Blocks reported_as = Blocks::segment;
  struct Costs;
  struct Builder;
  struct CpuKernels;
  struct GpuKernels;
};

}  // namespace bitspmv::detail
