// y += α·blockᵀ·x for one band block. Lane l takes row l of the strip.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/band.cuh"

namespace bitspmv::detail::gpu {

template <class T>
struct BandScatterTuning {
  static constexpr int cta_threads = 128;
  static constexpr int resident_warps = sizeof(T) == 16 ? 20 : 32;
  static constexpr int diagonals_in_flight = 8;
  static constexpr int staged_diagonals = max_block_diagonals;
  static constexpr int warp_shared_bytes = staged_diagonals * sizeof(Diagonal);
};

/// Sums for 64 consecutive columns, two in each lane. Nearby diagonals are added up here first, so
/// that a column takes one atomic addition for all of them. The whole warp calls each member.
template <class T>
class ColumnWindow {
 public:
  __device__ __forceinline__ ColumnWindow(T* y, std::int32_t first_row, T alpha)
      : y_(y), lane_row_(static_cast<std::uint32_t>(first_row) + lane_id()), alpha_(alpha) {}

  /// `product` is value·x for this lane's row, or zero if the row has no entry on the diagonal.
  __device__ __forceinline__ void add(Diagonal diagonal, T product) {
    const std::uint32_t shift = static_cast<std::uint32_t>(diagonal.offset) - offset_;
    if (occupied_ == 0 || shift >= warp_lanes) {
      flush();
      offset_ = diagonal.offset;
      occupied_ = diagonal.bitmap;
      low_ = product;
      high_ = 0;
      return;
    }
    const int source = lane_id() - static_cast<int>(shift);
    const T moved = shuffle(product, source & (warp_lanes - 1));
    low_ += source >= 0 ? moved : T{0};
    high_ += source >= 0 ? T{0} : moved;
    occupied_ |= std::uint64_t{diagonal.bitmap} << shift;
  }

  __device__ __forceinline__ void flush() const {
    const std::uint64_t mine = occupied_ >> lane_id();
    const std::uint32_t low_column = lane_row_ + offset_;
    const std::uint32_t high_column = low_column + warp_lanes;
    if ((mine & 1) != 0) add_atomically(y_ + low_column, alpha_ * low_);
    if ((mine >> warp_lanes & 1) != 0) add_atomically(y_ + high_column, alpha_ * high_);
  }

 private:
  T* y_;
  std::uint32_t lane_row_;
  T alpha_;
  std::uint32_t offset_ = 0;  ///< of the window's first diagonal, modulo 2³²
  std::uint64_t occupied_ = 0;
  T low_ = 0;
  T high_ = 0;
};

template <int count, class Codec, class T>
__device__ __forceinline__ void scatter_diagonals(const Diagonal* staged,
                                                  const CodeOf<Codec>* lane_codes,
                                                  const ValueTable<T>& table, T x,
                                                  ColumnWindow<T>& window) {
  const unsigned row = 1U << lane_id();
  LoadedCode<Codec> codes[count] = {};
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if ((staged[i].bitmap & row) != 0) {
      codes[i] = load_code<Reads::streaming, Codec>(table, lane_codes, i * band_rows);
    }
  }
  issue_loads_first<Codec>();
  T products[count];
#pragma unroll
  for (int i = 0; i < count; ++i) products[i] = Codec::decode(table, codes[i]) * x;
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const Diagonal diagonal = staged[i];
    if (diagonal.bitmap != 0) {
      window.add(diagonal, (diagonal.bitmap & row) != 0 ? products[i] : T{0});
    }
  }
}

template <class T, class Codec, class Tuning = BandScatterTuning<T>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    band_scatter_kernel(const BandLayout layout, const ValueTable<T> table,
                        const FusedProduct<T> product) {
  constexpr int step = Tuning::diagonals_in_flight;
  static_assert(Tuning::staged_diagonals % step == 0);
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const BandBlock block = layout.blocks[index];
  look_ahead_of(layout, block, index);
  const Diagonal* const staged = stage_diagonals<Tuning>(layout, block);

  const CodeOf<Codec>* lane_codes =
      codes_from<Codec>(layout.codes, block.first_diagonal() * band_rows + lane_id());
  grid_dependency_sync();
  const T alpha = product.epilogue.signed_alpha();
  if (alpha == T{0}) return;
  const T x = x_of_stored_row(product, block.first_row, lane_id());
  ColumnWindow<T> window(product.y, block.first_row, alpha);
#pragma unroll 1
  for (int done = 0; done < block.diagonals(); done += step) {
    scatter_diagonals<step, Codec>(staged + done, lane_codes, table, x, window);
    lane_codes = skip_codes(lane_codes, step * band_rows);
  }
  window.flush();
}

}  // namespace bitspmv::detail::gpu
