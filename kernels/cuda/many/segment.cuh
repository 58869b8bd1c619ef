// Walks the rows of a segment, which it first unpacks into shared memory as CSR. entries.cuh
// describes the members.
#pragma once

#include "kernels/cuda/many/entries.cuh"
#include "kernels/cuda/segment_steps.cuh"

namespace bitspmv::detail::gpu {

template <class T>
class SegmentWalk {
  struct alignas(16) Staged {
    T values[segment_entries + max_batch];
    std::int32_t columns[segment_entries + max_batch];
    std::uint16_t offsets[segment_rows + 1];
    std::uint8_t last_entries[segment_rows];  ///< of each occupied row
  };

 public:
  using Layout = SegmentLayout;
  static constexpr bool has_long_rows = true;
  static constexpr WalkTuning tuning{
      .strided = {20, 4}, .one_pack = {32, 4}, .two_packs = {24, 4}, .min_two_pack_bytes = 128};
  static constexpr int warp_shared_bytes = sizeof(Staged);

  __device__ __forceinline__ SegmentWalk(const SegmentLayout& layout, unsigned index,
                                         const ManyProduct<T>& product)
      : staged_(*warp_shared_memory<Staged, 1>()) {
    const SegmentBlock block = layout.blocks[index];
    const LaneHalves low = load_halves<Reads::streaming>(layout.columns + index);
    const unsigned row_ends = load_row_ends(layout, index);
    look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);
    const LaneHalves high = load_high<Reads::streaming, true>(layout, block, index);
    first_row_ = block.first_row;
    rows_ = block.rows();
    if (block.has(SegmentBlock::shared_first_row) || block.has(SegmentBlock::shared_last_row))
      slots_ = layout.slots[index];
    stage_values(layout, block, product);
    stage_columns(layout, block, index, decode_columns<true>(block, low, high));
    stage_offsets(layout, block, index, row_ends);
  }

  __device__ __forceinline__ std::int32_t first_row() const { return first_row_; }
  __device__ __forceinline__ int rows() const { return rows_; }
  /// A row is long if it has over three times its lanes' share of the entries.
  __device__ __forceinline__ bool is_long(int row, int lanes) const {
    return staged_.offsets[row + 1] - staged_.offsets[row] > 3 * segment_lane_entries * lanes;
  }
  __device__ __forceinline__ RowSlot slot_of(int row) const {
    const std::int32_t of_last = row == rows_ - 1 ? slots_.last_row : no_slot;
    return {row == 0 ? slots_.first_row : of_last, 1, 0};
  }
  template <class Visitor>
  __device__ __forceinline__ void for_each_slot(const Visitor& visit) const {
#pragma unroll 1
    for (int end = 0; end < 2; ++end) {
      const std::int32_t slot = end == 0 ? slots_.first_row : slots_.last_row;
      if (slot != no_slot) visit(slot, 1, first_row_ + end * (rows_ - 1), 1);
    }
  }

  template <int count, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    RowPart::Range range{staged_.offsets[part.row], staged_.offsets[part.row + 1]};
    const int step = part.takes_turns ? 1 << part.bits : 1;
    range = part.takes_turns ? RowPart::Range{range.begin + part.index, range.end}
                             : part.of(range.begin, range.end);
#pragma unroll 1
    for (int next = range.begin; next < range.end; next += count * step) {
      Batch<Entry, count> entries;
      T values[count] = {};
#pragma unroll
      for (int i = 0; i < count; ++i) {
        const bool exists = i == 0 || i * step < range.end - next;
        entries.at[i] = {exists, exists || !part.takes_turns ? staged_.columns[next + i * step] : 0,
                         0};
        if (exists) values[i] = staged_.values[next + i * step];
      }
      visit(entries, [&](int i) { return values[i]; });
    }
  }

 private:
  __device__ __forceinline__ void stage_values(const SegmentLayout& layout,
                                               const SegmentBlock& block,
                                               const ManyProduct<T>& product) {
    with_codec_of(product, Codecs<T>{}, [&]<class Codec>(Codec) {
      const auto codes = load_codes<Reads::streaming, Codec>(layout, block, product.table);
      issue_loads_first<Codec>();
#pragma unroll
      for (int i = 0; i < segment_lane_entries; ++i) {
        staged_.values[i * warp_lanes + lane_id()] = Codec::decode(product.table, codes.at[i]);
      }
    });
  }

  __device__ __forceinline__ void stage_columns(const SegmentLayout& layout,
                                                const SegmentBlock& block, unsigned index,
                                                LaneEntries<std::int32_t> columns) {
    const ColumnCache& cache = layout.cache;
    if (cache.columns != nullptr) {
      const std::int32_t* const listed =
          cache.columns + std::int64_t{index / cache.range_blocks} * cache.size;
#pragma unroll
      for (std::int32_t& column : columns.at) {
        if (column < 0) column = listed[~column];
      }
    }
    const std::int32_t base = block.has(SegmentBlock::wide) ? 0 : block.base;
#pragma unroll
    for (int i = 0; i < segment_lane_entries; ++i) {
      staged_.columns[i * warp_lanes + lane_id()] = base + columns.at[i];
    }
  }

  __device__ __forceinline__ void stage_offsets(const SegmentLayout& layout,
                                                const SegmentBlock& block, unsigned index,
                                                unsigned row_ends) {
    std::uint8_t* next = staged_.last_entries + exclusive_sum(__popc(row_ends));
#pragma unroll 1
    for (; row_ends != 0; row_ends &= row_ends - 1) {
      *next++ = static_cast<std::uint8_t>(lane_id() * segment_lane_entries + __ffs(row_ends) - 1);
    }
    if (lane_id() == 0) staged_.offsets[0] = 0;
    __syncwarp();
    int earlier = 0;
#pragma unroll 1
    for (int word = 0; word * warp_lanes < rows_; ++word) {
      const unsigned occupied =
          block.has(SegmentBlock::empty_rows)
              ? __ldg(reinterpret_cast<const unsigned*>(layout.occupied_rows + index) + word)
              : all_lanes;
      const int so_far = earlier + __popc(occupied << (warp_lanes - 1 - lane_id()));
      const int row = word * warp_lanes + lane_id();
      if (row < rows_)
        staged_.offsets[row + 1] = so_far == 0 ? 0 : staged_.last_entries[so_far - 1] + 1;
      earlier += __popc(occupied);
    }
    __syncwarp();
  }

  Staged& staged_;
  std::int32_t first_row_;
  int rows_;
  SegmentSlots slots_{no_slot, no_slot};
};

}  // namespace bitspmv::detail::gpu
