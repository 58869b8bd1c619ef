// Walks the rows of a band block, mirrored or not. entries.cuh describes the members.
#pragma once

#include "kernels/cuda/many/entries.cuh"
#include "kernels/cuda/mirrored_band.cuh"

namespace bitspmv::detail::gpu {

template <class T>
class BandWalk : public Strip<band_rows> {
  static constexpr int room = max_block_diagonals + max_batch;

 public:
  using Layout = BandLayout;
  static constexpr int warp_shared_bytes = room * sizeof(PlacedDiagonal);

  __device__ __forceinline__ BandWalk(const BandLayout& layout, unsigned index,
                                      const ManyProduct<T>& product, int trial)
      : BandWalk(layout, index, layout.blocks[index], product, trial) {}

  template <int count, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    const RowPart::Range range = part.of(0, diagonals_);
    const PlacedDiagonal* next = staged_ + range.begin;
    int left = range.end - range.begin;
    codes_.template for_each_batch<count>(
        [&](auto& columns, auto& positions) {
          if (left <= 0) return false;
#pragma unroll
          for (int i = 0; i < count; ++i) {
            const auto [diagonal, place] = next[i];
            const bool exists = i < left && (diagonal.bitmap & 1U << part.row) != 0;
            columns.at[i] = exists ? first + part.row + diagonal.offset : no_column;
            positions.at[i] = place.for_lane(diagonal.offset, part.row) + part.row;
          }
          next += count;
          left -= count;
          return true;
        },
        visit);
  }

 private:
  __device__ __forceinline__ BandWalk(const BandLayout& layout, unsigned index,
                                      const BandBlock block, const ManyProduct<T>& product,
                                      int trial)
      : Strip(block, product),
        codes_{product, layout.codes,
               layout.places != nullptr ? layout.first_values[index]
                                        : block.first_diagonal() * band_rows},
        staged_(warp_shared_memory<PlacedDiagonal, room>()),
        diagonals_(block.diagonals()) {
    look_ahead_of(layout, block, index);
    if (layout.places == nullptr && (trial & 1)) codes_.prefetch(diagonals_ * band_rows);
#pragma unroll 1
    for (int i = lane_id(); i < diagonals_; i += warp_lanes) {
      const std::int64_t unit = block.first_diagonal() + i;
      staged_[i] = {layout.diagonals[unit], layout.places != nullptr
                                                ? layout.places[unit]
                                                : DiagonalPlace{i * band_rows, i * band_rows}};
    }
    __syncwarp();
    if ((trial & 2) && diagonals_ > 0) prefetch_new_rows(product, staged_[diagonals_ - 1].diagonal);
  }

  /// The last diagonal reaches rows of X that no earlier strip has read.
  __device__ __forceinline__ void prefetch_new_rows(const ManyProduct<T>& product,
                                                    Diagonal last) const {
    if (product.scatters || (last.bitmap >> lane_id() & 1U) == 0) return;
    const std::int32_t row = product.order.original(first + lane_id() + last.offset);
    const int step = product.x.vector_step == 1 ? 64 / static_cast<int>(sizeof(T)) : 1;
#pragma unroll 1
    for (int vector = 0; vector < product.vectors; vector += step)
      prefetch_to_l2(product.x.at(row, vector));
  }

  BlockCodes<T> codes_;
  PlacedDiagonal* staged_;
  int diagonals_;
};

}  // namespace bitspmv::detail::gpu
