// What a kind's walk hands to the kernel for several vectors.
//
// A walk is made by a whole warp, for one block. It has:
//
//   Layout, tuning, warp_shared_bytes, has_long_rows
//   first_row(), rows()
//   is_long(row, lanes)              if it has such: whether that many lanes are too few for one
//   for_each_batch<n>(part, visit)   calls `visit(entries, value_of)` for about n entries at once,
//                                    in one order for any n. A missing entry's value is 0. Lanes
//                                    do not wait for each other in it
//   slot_of(row)                     where a row's partial sums go
//   for_each_slot(visit)             calls `visit(slot, width, first_row, rows)` for each slot
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/many/tuning.hpp"

namespace bitspmv::detail::gpu {

/// One of 2 to the `bits` equal parts of a row's entries, tiles or diagonals.
struct RowPart {
  int row;  ///< counted from the block's first
  int index;
  int bits;
  bool takes_turns;  ///< the parts should alternate, so that their reads of X are neighbours

  struct Range {
    int begin;
    int end;
  };
  [[nodiscard]] __device__ __forceinline__ Range of(int begin, int end) const {
    if (bits == 0) return {begin, end};
    const int share = (end - begin + (1 << bits) - 1) >> bits;
    begin += share * index;
    return {begin, begin + share < end ? begin + share : end};
  }
};

struct RowSlot {
  std::int32_t slot;  ///< `no_slot` if the block owns the row
  int width;
  int row;
};

template <class Element, int count>
struct Batch {
  Element at[count];
};

/// A batch may read this far past what is staged, and then ignores what it finds.
inline constexpr int max_batch = 8;

/// The column and position of one that does not exist may be anything.
struct Entry {
  bool exists;
  std::int32_t column;
  int position;  ///< of its code
};

/// Calls `visit(codec)` with the matrix's codec, trying the commonest first.
template <class T, class Visitor, class First, class... Rest>
__device__ __forceinline__ bool with_codec_of(const ManyProduct<T>& product,
                                              TypeList<First, Rest...>, const Visitor& visit) {
  if constexpr (sizeof...(Rest) > 0) {
    if (with_codec_of(product, TypeList<Rest...>{}, visit)) return true;
  }
  if constexpr (First::serves) {
    if (product.codec != Codecs<T>::size - 1 - static_cast<int>(sizeof...(Rest))) return false;
    visit(First{});
  }
  return First::serves;
}

/// Rows read their arrays a few elements at a time, and each such read would wait for main memory.
__device__ __forceinline__ void prefetch_bytes(const void* first, int count) {
  constexpr int line = 128;
#pragma unroll 1
  for (int i = lane_id() * line; i < count; i += warp_lanes * line)
    prefetch_to_l2(static_cast<const char*>(first) + i);
}

/// The codes of one block.
template <class T>
struct BlockCodes {
  const ManyProduct<T>& product;
  const void* of_kind;
  std::int64_t first;

  /// Calls `visit` for each batch that `next(entries)` makes, until that returns false. Their
  /// positions count from `start`.
  template <int count, class Next, class Visitor>
  __device__ __forceinline__ void for_each_batch(int start, const Next& next,
                                                 const Visitor& visit) const {
    with_codec_of(product, Codecs<T>{}, [&]<class Codec>(Codec) {
      const CodeOf<Codec>* const codes = codes_from<Codec>(of_kind, first + start);
      Batch<Entry, count> entries;
#pragma unroll 1
      while (next(entries)) {
        LoadedCode<Codec> loaded[count] = {};
#pragma unroll
        for (int i = 0; i < count; ++i) {
          if (entries.at[i].exists)
            loaded[i] =
                load_code<Reads::cached, Codec>(product.table, codes, entries.at[i].position);
        }
        visit(entries, [&](int i) {
          const T value = Codec::decode(product.table, loaded[i]);
          return has_large_codes<Codec> || entries.at[i].exists ? value : T{0};
        });
      }
    });
  }

  __device__ __forceinline__ void prefetch(int count) const {
    prefetch_bytes(static_cast<const char*>(of_kind) + first * product.code_bytes,
                   count * product.code_bytes);
  }
};

/// What the walks of tiles and bands share.
template <int height>
struct Strip {
  static constexpr bool has_long_rows = false;

  std::int32_t first;
  int count;
  std::int32_t slot;

  template <class Block, class T>
  __device__ __forceinline__ Strip(const Block& block, const ManyProduct<T>& product)
      : first(block.first_row),
        count(product.stored_rows() - first < height ? product.stored_rows() - first : height),
        slot(block.slot) {}

  __device__ __forceinline__ std::int32_t first_row() const { return first; }
  __device__ __forceinline__ int rows() const { return count; }
  __device__ __forceinline__ RowSlot slot_of(int row) const { return {slot, height, row}; }
  template <class Visitor>
  __device__ __forceinline__ void for_each_slot(const Visitor& visit) const {
    if (slot != no_slot) visit(slot, height, first, count);
  }
};

}  // namespace bitspmv::detail::gpu
