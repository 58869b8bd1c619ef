// A warp multiplies one band block. Lane l owns row l of the strip.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "kernels/band_layout.hpp"
#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/values.hpp"

namespace bitspmv::detail::gpu {

template <class Code, bool fused>
struct BandTuning {
  static constexpr int cta_threads = 128;
  /// With doubles to load, long batches gain more than many warps do; short codes are the reverse.
  static constexpr int resident_warps =
      code_bytes<Code> == 16 ? 20 : (code_bytes<Code> == 8 ? 32 : (fused ? 40 : 48));
  /// The most whose loads fit the registers of that many warps.
  static constexpr int diagonals_in_flight = code_bytes<Code> == 8 ? 9 : 7;
  static constexpr int staged_diagonals =
      divide_up(max_block_diagonals, diagonals_in_flight) * diagonals_in_flight;
  static constexpr int warp_shared_bytes = staged_diagonals * sizeof(Diagonal);
};

__device__ __forceinline__ void look_past(const BandLayout& layout, const BandBlock& block,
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
      pinned(reinterpret_cast<const uint2*>(layout.diagonals + block.first_diagonal()));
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

template <class T, class Code, int count>
__device__ __forceinline__ void add_diagonals(const Diagonal* staged, const Code* lane_codes,
                                              const ValueTable<T>& table, const T* lane_x, T& sum) {
  Code codes[count] = {};
  T x[count] = {};
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const Diagonal diagonal = staged[i];
    if ((diagonal.bitmap & 1U << lane_id()) != 0) {
      codes[i] = load_code<Reads::streaming>(lane_codes, i * band_rows);
      x[i] = lane_x[diagonal.offset];
    }
  }
  issue_loads_first<Code>();
#pragma unroll
  for (int i = 0; i < count; ++i) sum += decode(table, codes[i]) * x[i];
}

template <class T, class Code, class AnyProduct,
          class Tuning = BandTuning<Code, is_fused<AnyProduct>>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    band_kernel(const BandLayout layout, const ValueTable<T> table, const AnyProduct product) {
  constexpr int step = Tuning::diagonals_in_flight;
  let_next_kernel_start();
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const BandBlock block = layout.blocks[index];
  look_past(layout, block, index);
  const Diagonal* const staged = stage_diagonals<Tuning>(layout, block);

  const Code* lane_codes =
      codes_from<Code>(layout.codes, block.first_diagonal() * band_rows + lane_id());
  const T* const lane_x = pinned(product.x + block.first_row + lane_id());
  wait_for_earlier_kernels();
  const auto extras = load_extras<band_rows>(product, block.slot, block.first_row, index);
  T sum = 0;
#pragma unroll 1
  for (int done = 0; done < block.diagonals(); done += step) {
    add_diagonals<T, Code, step>(staged + done, lane_codes, table, lane_x, sum);
    if constexpr (!std::is_empty_v<Code>) lane_codes += step * band_rows;
  }
  finish_rows<band_rows>(product, layout.joins, block.slot, block.first_row, sum, extras);
}

}  // namespace bitspmv::detail::gpu
