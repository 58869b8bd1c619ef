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
  static constexpr WalkTuning tuning{
      .strided = {20, 2}, .one_pack = {28, 4}, .two_packs = {20, 4}, .min_two_pack_bytes = 128};
  static constexpr int warp_shared_bytes = room * sizeof(PlacedDiagonal);

  __device__ __forceinline__ BandWalk(const BandLayout& layout, unsigned index,
                                      const ManyProduct<T>& product)
      : BandWalk(layout, index, layout.blocks[index], product) {}

  template <int count, class Visitor>
  __device__ __forceinline__ void for_each_batch(RowPart part, const Visitor& visit) const {
    // A row has few diagonals, so its first part takes them all.
    const PlacedDiagonal* next = staged_;
    const PlacedDiagonal* const end = staged_ + (part.index == 0 ? diagonals_ : 0);
    codes_.template for_each_batch<count>(
        part.row,
        [&](auto& entries) {
          if (next >= end) return false;
#pragma unroll
          for (Entry& entry : entries.at) {
            const PlacedDiagonal placed = *next++;
            const auto [diagonal, place] = placed;
            const auto column = static_cast<std::uint32_t>(first + part.row) + diagonal.offset;
            // As `DiagonalPlace::for_lane`, in fewer steps: strips start at multiples of 32.
            const bool is_low = static_cast<int>(column % band_rows) >= part.row;
            entry = {(diagonal.bitmap & 1U << part.row) != 0, static_cast<std::int32_t>(column),
                     is_low ? place.low : place.high};
          }
          return true;
        },
        visit);
  }

 private:
  __device__ __forceinline__ BandWalk(const BandLayout& layout, unsigned index,
                                      const BandBlock block, const ManyProduct<T>& product)
      : Strip(block, product),
        codes_{product, layout.codes,
               layout.places != nullptr ? layout.first_values[index]
                                        : block.first_diagonal() * band_rows},
        staged_(warp_shared_memory<PlacedDiagonal, room>()),
        diagonals_(block.diagonals()) {
    look_ahead_of(layout, block, index);
    if (layout.places == nullptr) codes_.prefetch(diagonals_ * band_rows);
#pragma unroll 1
    for (int i = lane_id(); i < diagonals_; i += warp_lanes) {
      const std::int64_t unit = block.first_diagonal() + i;
      staged_[i] = {layout.diagonals[unit], layout.places != nullptr
                                                ? layout.places[unit]
                                                : DiagonalPlace{i * band_rows, i * band_rows}};
    }
    if (lane_id() < max_batch) staged_[diagonals_ + lane_id()] = {};
    __syncwarp();
    if (diagonals_ > 0) prefetch_new_rows(product, staged_[diagonals_ - 1].diagonal);
  }

  /// The last diagonal reaches rows of X that no earlier strip has read. This may precede
  /// `grid_dependency_sync`, since L2 is never stale.
  __device__ __forceinline__ void prefetch_new_rows(const ManyProduct<T>& product,
                                                    Diagonal last) const {
    // More than this was slower with the prefetches than without.
    constexpr int most_bytes = 64;
    if (product.scatters || product.vectors * sizeof(T) > most_bytes ||
        (last.bitmap >> lane_id() & 1U) == 0)
      return;
    const std::int32_t row = product.order.original(first + lane_id() + last.offset);
    const int step = product.x.vector_step == 1 ? product.vectors : 1;
#pragma unroll 1
    for (int vector = 0; vector < product.vectors; vector += step)
      prefetch_to_l2(product.x.at(row, vector));
  }

  BlockCodes<T> codes_;
  PlacedDiagonal* staged_;
  int diagonals_;
};

}  // namespace bitspmv::detail::gpu
