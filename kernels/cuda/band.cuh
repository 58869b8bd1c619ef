// A warp multiplies one band block. Lane l owns row l of the strip.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/band_layout.hpp"
#include "kernels/codecs.hpp"
#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/warp.cuh"

namespace bitspmv::detail::gpu {

template <class Codec, bool fused>
struct BandTuning {
  static constexpr int cta_threads = 128;
  static constexpr int loaded_bytes = sizeof(LoadedCode<Codec>);
  /// 8-byte codes gain more from many loads in flight; smaller ones, from high occupancy.
  static constexpr int resident_warps =
      loaded_bytes == 16
          ? 20
          : (loaded_bytes == 8 || (is_blackwell && looks_up<Codec>) ? 32 : (fused ? 40 : 48));
  /// The most diagonals whose loads fit in a thread's registers at that occupancy.
  static constexpr int diagonals_in_flight = code_bytes<Codec> == 8 ? 9 : 7;
  static constexpr int staged_diagonals =
      divide_up(max_block_diagonals, diagonals_in_flight) * diagonals_in_flight;
  static constexpr int warp_shared_bytes = staged_diagonals * sizeof(Diagonal);
};

__device__ __forceinline__ void look_ahead_of(const BandLayout& layout, const BandBlock& block,
                                              unsigned index) {
  look_ahead(layout.blocks, std::int64_t{index} + lookahead_blocks, layout.block_count);
  look_ahead(layout.diagonals, block.first_diagonal() + lookahead_units, layout.diagonal_count);
}

/// The block's diagonals in the warp's shared memory. Past the block's end, they are empty.
template <class Tuning>
__device__ __forceinline__ const Diagonal* stage_diagonals(const BandLayout& layout,
                                                           const BandBlock& block) {
  auto* const staged = warp_shared_memory<Diagonal, Tuning::staged_diagonals>();
  const uint2* const words =
      in_register(reinterpret_cast<const uint2*>(layout.diagonals + block.first_diagonal()));
  constexpr int rounds = divide_up(Tuning::staged_diagonals, warp_lanes);
  uint2 mine[rounds] = {};
#pragma unroll
  for (int i = 0; i < max_block_diagonals / warp_lanes; ++i) {
    const int diagonal = i * warp_lanes + lane_id();
    if (diagonal < block.diagonals()) mine[i] = load<Reads::streaming>(words + diagonal);
  }
#pragma unroll
  for (int i = 0; i < rounds; ++i) {
    const int diagonal = i * warp_lanes + lane_id();
    if (diagonal < Tuning::staged_diagonals) {
      staged[diagonal] = {static_cast<std::int32_t>(mine[i].x), mine[i].y};
    }
  }
  __syncwarp();
  return staged;
}

template <class T, class Codec, int count>
__device__ __forceinline__ void add_diagonals(const Diagonal* staged,
                                              const CodeOf<Codec>* lane_codes,
                                              const ValueTable<T>& table, const T* lane_x, T& sum) {
  LoadedCode<Codec> codes[count] = {};
  T x[count] = {};
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const Diagonal diagonal = staged[i];
    if ((diagonal.bitmap & 1U << lane_id()) != 0) {
      codes[i] = load_code<Reads::streaming, Codec>(table, lane_codes, i * band_rows);
      x[i] = lane_x[diagonal.offset];
    }
  }
  issue_loads_first<Codec>();
#pragma unroll
  for (int i = 0; i < count; ++i) sum += Codec::decode(table, codes[i]) * x[i];
}

template <class T, class Codec, class AnyProduct,
          class Tuning = BandTuning<Codec, is_fused<AnyProduct>>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    band_kernel(const BandLayout layout, const ValueTable<T> table, const AnyProduct product) {
  constexpr int step = Tuning::diagonals_in_flight;
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const BandBlock block = layout.blocks[index];
  look_ahead_of(layout, block, index);
  const Diagonal* const staged = stage_diagonals<Tuning>(layout, block);

  const CodeOf<Codec>* lane_codes =
      codes_from<Codec>(layout.codes, block.first_diagonal() * band_rows + lane_id());
  const T* const lane_x = in_register(product.x + block.first_row + lane_id());
  grid_dependency_sync();
  const auto extras = load_extras<band_rows>(product, block.slot, block.first_row, index);
  T sum = 0;
#pragma unroll 1
  for (int done = 0; done < block.diagonals(); done += step) {
    add_diagonals<T, Codec, step>(staged + done, lane_codes, table, lane_x, sum);
    lane_codes = skip_codes(lane_codes, step * band_rows);
  }
  finish_rows<band_rows>(product, layout.joins, block.slot, block.first_row, sum, extras);
}

}  // namespace bitspmv::detail::gpu
