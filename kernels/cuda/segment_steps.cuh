// The steps of a warp on one segment block: load, gather, multiply, transpose, reduce, write.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/codecs.hpp"
#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/segment_tuning.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/segment_layout.hpp"

namespace bitspmv::detail::gpu {

/// Lane l's 8 entries: l, l + 32, … before `transpose`, and 8l, 8l + 1, … after it. Those past the
/// block's end are unspecified, which is harmless, since they follow the last row end.
template <class Element>
struct alignas(16) LaneEntries {
  Element at[segment_lane_entries];
};

/// Two 16-bit halves of columns in each word.
struct alignas(16) LaneHalves {
  std::uint32_t pairs[segment_lane_entries / 2];
};

template <Reads reads>
__device__ __forceinline__ LaneHalves load_halves(const SegmentColumns* columns) {
  const uint4 words = load<reads>(reinterpret_cast<const uint4*>(columns) + lane_id());
  return {{words.x, words.y, words.z, words.w}};
}

/// Bit i: this lane's i-th entry after the transposition ends a row.
__device__ __forceinline__ unsigned load_row_ends(const SegmentLayout& layout, unsigned index) {
  return load<Reads::streaming>(layout.row_ends[index].bytes + lane_id());
}

template <Reads reads, class Codec, class T>
__device__ __forceinline__ LaneEntries<LoadedCode<Codec>> load_codes(
    const SegmentLayout& layout, const SegmentBlock& block,
    [[maybe_unused]] const ValueTable<T>& table) {
  const CodeOf<Codec>* const lane_codes =
      codes_from<Codec>(layout.codes, block.first_value() + lane_id());
  LaneEntries<LoadedCode<Codec>> codes;
  if constexpr (has_local_tables<Codec>) {
    // A lane's codes lie in two groups at most, so two loads find all their tables.
    const std::uint32_t first = load<Reads::cached>(table.start_of(lane_codes));
    const std::uint32_t second = load<Reads::cached>(table.start_of(lane_codes) + 1);
    const int left = group_codes - static_cast<int>(table.position_of(lane_codes) % group_codes);
#pragma unroll
    for (int i = 0; i < segment_lane_entries; ++i) {
      codes.at[i] = {i * warp_lanes < left ? first : second,
                     load<reads>(lane_codes + i * warp_lanes)};
    }
  } else {
#pragma unroll
    for (int i = 0; i < segment_lane_entries; ++i) {
      codes.at[i] = load_bare_code<reads>(lane_codes, i * warp_lanes);
    }
  }
  return codes;
}

__device__ __forceinline__ LaneEntries<std::int32_t> join_halves(const LaneHalves& low,
                                                                 const LaneHalves& high) {
  LaneEntries<std::int32_t> columns;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    const unsigned bytes = i % 2 == 0 ? 0x5410 : 0x7632;
    columns.at[i] =
        static_cast<std::int32_t>(__byte_perm(low.pairs[i / 2], high.pairs[i / 2], bytes));
  }
  return columns;
}

/// What a block has beyond 16 bits a column: its high halves if it is wide. With windows, the first
/// word of lane l is instead base l mod 8.
template <Reads reads, bool may_have_windows>
__device__ __forceinline__ LaneHalves load_high(const SegmentLayout& layout,
                                                const SegmentBlock& block, unsigned index) {
  LaneHalves high{};
  if (block.has(SegmentBlock::wide)) high = load_halves<reads>(layout.high_columns + block.base);
  if (may_have_windows && block.has(SegmentBlock::windowed)) {
    high.pairs[0] = load<reads>(layout.windows[index].bases + lane_id() % ColumnWindows::count);
  }
  return high;
}

/// They count from the block's base, unless it is wide.
template <bool may_have_windows>
__device__ __forceinline__ LaneEntries<std::int32_t> decode_columns(const SegmentBlock& block,
                                                                    const LaneHalves& low,
                                                                    const LaneHalves& high) {
  if (!may_have_windows || !block.has(SegmentBlock::windowed)) return join_halves(low, high);
  LaneEntries<std::int32_t> columns = join_halves(low, {});
#pragma unroll
  for (std::int32_t& code : columns.at) {
    code = shuffle(static_cast<std::int32_t>(high.pairs[0]), code >> ColumnWindows::offset_bits) +
           (code & (ColumnWindows::width - 1));
  }
  return columns;
}

/// Trades entries l, l + 32, … for entries 8l, 8l + 1, ….
template <class T>
__device__ __forceinline__ LaneEntries<T> transpose(const LaneEntries<T>& strided, T* buffer) {
  using Buffer = TransposeBuffer<T>;
  T* const lane_buffer = buffer + Buffer::position(lane_id());
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    lane_buffer[Buffer::position(i * warp_lanes)] = strided.at[i];
  }
  __syncwarp();
  const auto consecutive = *reinterpret_cast<const LaneEntries<T>*>(
      buffer + Buffer::position(lane_id() * segment_lane_entries));
  __syncwarp();
  return consecutive;
}

/// A segmented scan: the lower lanes' sum for the row that continues into this lane. `tail` is this
/// lane's sum since its last row end.
template <class T>
__device__ __forceinline__ T carry_into_lane(T tail, bool ends_a_row) {
  // Bit l: lane l's `tail` still needs lower lanes' sums. With short rows it is 0 from the start.
  unsigned unfinished = __ballot_sync(all_lanes, !ends_a_row) & ~1U;
#pragma unroll
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    if (unfinished == 0) break;
    const T below = shuffle_up(tail, distance);
    if ((unfinished & 1U << lane_id()) != 0) tail += below;
    unfinished &= unfinished << distance;
  }
  const T carry = shuffle_up(tail, 1);
  return lane_id() == 0 ? T{0} : carry;
}

/// Leaves the sum of the block's k-th occupied row in `sums[k]`.
template <class T>
__device__ __forceinline__ void sum_rows(const LaneEntries<T>& products, unsigned row_ends,
                                         int rows_below, T* sums) {
  T* next = sums + rows_below;
  T sum = 0;
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) {
    sum += products.at[i];
    if ((row_ends >> i & 1U) != 0) {
      *next++ = sum;
      sum = 0;
    }
  }
  const T carry = carry_into_lane(sum, row_ends != 0);
  if (row_ends != 0) sums[rows_below] += carry;
  __syncwarp();
}

/// The block's rows that no other shares, counted from its first.
struct OwnedRows {
  int begin;
  int end;

  __device__ __forceinline__ explicit OwnedRows(const SegmentBlock& block)
      : begin(static_cast<int>(block.has(SegmentBlock::shared_first_row))),
        end(block.rows() - static_cast<int>(block.has(SegmentBlock::shared_last_row))) {}
};

template <class AnyProduct>
__device__ __forceinline__ auto load_owned_operand(const AnyProduct& product,
                                                   const SegmentBlock& block, int row) {
  const OwnedRows owned(block);
  return load_operand(product, static_cast<std::uint32_t>(block.first_row) + row,
                      row >= owned.begin && row < owned.end);
}

/// Loads ahead the operand (see `early_vector`) of this lane's first row in `write_owned_rows`.
template <class AnyProduct>
__device__ __forceinline__ auto load_first_operand(const AnyProduct& product,
                                                   const SegmentBlock& block) {
  const int skipped = block.has(SegmentBlock::empty_rows) ? 0 : OwnedRows(block).begin;
  return load_owned_operand(product, block, skipped + lane_id());
}

/// Writes the rows that the block owns, a lane for each. Returns the number of occupied rows.
template <class AnyProduct, class T>
__device__ __forceinline__ int write_owned_rows(const SegmentBlock& block, unsigned index,
                                                const SegmentBitmap* occupied_rows, const T* sums,
                                                T operand, const AnyProduct& product) {
  const int rows = block.rows();
  const OwnedRows owned(block);
  Term<T> terms = 0;
  if (!block.has(SegmentBlock::empty_rows)) {
#pragma unroll 1
    for (int row = owned.begin + lane_id(); row < owned.end; row += warp_lanes) {
      const T next_operand = load_owned_operand(product, block, row + warp_lanes);
      terms += write_row(product, block.first_row + row, sums[row], operand);
      operand = next_operand;
    }
    leave_terms<warp_lanes>(product, index, terms);
    return rows;
  }
  int rank = 0;
#pragma unroll 1
  for (int word = 0; word * warp_lanes < rows; ++word) {
    const unsigned occupied = __ldg(reinterpret_cast<const unsigned*>(occupied_rows) + word);
    const int row = word * warp_lanes + lane_id();
    const T next_operand = load_owned_operand(product, block, row + warp_lanes);
    if (row >= owned.begin && row < owned.end) {
      const bool is_occupied = (occupied >> lane_id() & 1U) != 0;
      terms +=
          write_row(product, block.first_row + row,
                    is_occupied ? sums[rank + __popc(occupied & lanes_below())] : T{0}, operand);
    }
    operand = next_operand;
    rank += __popc(occupied);
  }
  leave_terms<warp_lanes>(product, index, terms);
  return rank;
}

/// Leaves the sum of the block's k-th occupied row in element k of the warp's shared memory.
template <class Codec, class T>
__device__ __forceinline__ const T* multiply_and_sum(const LaneEntries<LoadedCode<Codec>>& codes,
                                                     LaneEntries<T> x, unsigned row_ends,
                                                     const ValueTable<T>& table) {
  issue_loads_first<Codec>();
  const int rows_below = exclusive_sum(__popc(row_ends));
#pragma unroll
  for (int i = 0; i < segment_lane_entries; ++i) x.at[i] *= Codec::decode(table, codes.at[i]);
  T* const buffer = warp_shared_memory<T, TransposeBuffer<T>::size>();
  sum_rows(transpose(x, buffer), row_ends, rows_below, buffer);
  return buffer;
}

/// Puts the sums of the block's shared rows in their slots, for `join_kernel`.
template <class T>
__device__ __forceinline__ void leave_shared_rows(const SegmentSlots& slots, const T* sums,
                                                  int occupied_rows, T* partials) {
  const std::int32_t slot = lane_id() == 0 ? slots.first_row : slots.last_row;
  if (lane_id() < 2 && slot != no_slot) {
    Slots<T>::fill(partials + slot, sums[lane_id() == 0 ? 0 : occupied_rows - 1]);
  }
}

}  // namespace bitspmv::detail::gpu
