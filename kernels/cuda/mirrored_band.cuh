// A warp multiplies one block of a mirrored band layout. Lane l owns row l of the strip.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/band.cuh"

namespace bitspmv::detail::gpu {

struct alignas(16) PlacedDiagonal {
  Diagonal diagonal;
  DiagonalPlace place;
};

template <class T, bool fused>
struct MirroredBandTuning {
  static constexpr int cta_threads = 128;
  static constexpr int resident_warps = sizeof(T) == 16 ? 20 : (sizeof(T) == 8 ? 32 : 40);
  static constexpr int diagonals_in_flight = 7;
  static constexpr int staged_diagonals =
      divide_up(max_block_diagonals, diagonals_in_flight) * diagonals_in_flight;
  static constexpr int warp_shared_bytes = staged_diagonals * sizeof(PlacedDiagonal);
};

/// The block's diagonals in the warp's shared memory, then empty ones to fill the last batch.
template <class Tuning>
__device__ __forceinline__ const PlacedDiagonal* stage_placed(const BandLayout& layout,
                                                              const BandBlock& block) {
  auto* const staged = warp_shared_memory<PlacedDiagonal, Tuning::staged_diagonals>();
  constexpr int step = Tuning::diagonals_in_flight;
  const int count = divide_up(block.diagonals(), step) * step;
#pragma unroll 1
  for (int i = lane_id(); i < count; i += warp_lanes) {
    uint2 diagonal{};
    uint2 place{};
    if (i < block.diagonals()) {
      const std::int64_t unit = block.first_diagonal() + i;
      diagonal = load<Reads::cached>(reinterpret_cast<const uint2*>(layout.diagonals + unit));
      place = load<Reads::cached>(reinterpret_cast<const uint2*>(layout.places + unit));
    }
    staged[i] = {same_bits<Diagonal>(diagonal), same_bits<DiagonalPlace>(place)};
  }
  __syncwarp();
  return staged;
}

/// The values are not read as streaming, since another warp is about to read them again.
template <class Codec, int count, class T>
__device__ __forceinline__ void add_placed(const PlacedDiagonal* staged,
                                           const CodeOf<Codec>* lane_codes,
                                           const ValueTable<T>& table, const T* lane_x, T& sum) {
  CodeOf<Codec> codes[count] = {};
  T x[count] = {};
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const auto [diagonal, place] = staged[i];
    if ((diagonal.bitmap & 1U << lane_id()) != 0) {
      codes[i] =
          load_bare_code<Reads::cached>(lane_codes, place.for_lane(diagonal.offset, lane_id()));
      x[i] = lane_x[diagonal.offset];
    }
  }
#pragma unroll
  for (int i = 0; i < count; ++i) sum += Codec::decode(table, codes[i]) * x[i];
}

template <class T, class Codec, class AnyProduct,
          class Tuning = MirroredBandTuning<T, is_fused<AnyProduct>>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    mirrored_band_kernel(const BandLayout layout, const ValueTable<T> table,
                         const AnyProduct product) {
  constexpr int step = Tuning::diagonals_in_flight;
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const BandBlock block = layout.blocks[index];
  const std::int64_t first_value = layout.first_values[index];
  look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);
  look_ahead(layout.first_values, std::int64_t{index} + lookahead_blocks, layout.block_count);
  look_ahead(layout.diagonals, block.first_diagonal() + lookahead_units, layout.diagonal_count);
  look_ahead(layout.places, block.first_diagonal() + lookahead_units, layout.diagonal_count);
  const PlacedDiagonal* const staged = stage_placed<Tuning>(layout, block);

  const CodeOf<Codec>* const lane_codes = codes_from<Codec>(layout.codes, first_value + lane_id());
  const T* const lane_x = in_register(product.x + block.first_row + lane_id());
  grid_dependency_sync();
  const auto extras = load_extras<band_rows>(product, block.slot, block.first_row, index);
  T sum = 0;
#pragma unroll 1
  for (int done = 0; done < block.diagonals(); done += step) {
    add_placed<Codec, step>(staged + done, lane_codes, table, lane_x, sum);
  }
  finish_rows<band_rows>(product, layout.joins, block.slot, block.first_row, sum, extras);
}

}  // namespace bitspmv::detail::gpu
