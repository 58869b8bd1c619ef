// A warp multiplies one band block. Lane l owns row l of the strip.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/band_layout.hpp"
#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/codes.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/values.hpp"

namespace bitspmv::detail::gpu {

template <class T>
struct BandTuning {
  static constexpr int cta_threads = 256;
  static constexpr int resident_warps = 32;
  static constexpr int warp_shared_bytes = 0;
  static constexpr int diagonals_in_flight = 8;
};

/// Adds diagonals [first, first + count) to this lane's row. Lane d holds diagonal d in `held`.
template <class T, class Code, int count>
__device__ __forceinline__ void add_diagonals(Diagonal held, int first, int diagonals,
                                              const Code* lane_codes, const ValueTable<T>& table,
                                              const T* lane_x, T& sum) {
  Code codes[count] = {};
  T x[count] = {};
  const Code* const first_codes = codes_from<Code>(lane_codes, first * band_rows);
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (i < diagonals - first) codes[i] = load_code(first_codes, i * band_rows);
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const std::int32_t offset = __shfl_sync(all_lanes, held.offset, first + i);
    if ((__shfl_sync(all_lanes, held.bitmap, first + i) & 1U << lane_id()) != 0)
      x[i] = lane_x[offset];
  }
#pragma unroll
  for (int i = 0; i < count; ++i) sum += decode(table, codes[i]) * x[i];
}

template <class T, class Code, class Tuning = BandTuning<T>>
__global__ void __launch_bounds__(Tuning::cta_threads,
                                  Tuning::resident_warps* warp_lanes / Tuning::cta_threads)
    band_kernel(const BandLayout layout, const ValueTable<T> table, const Product<T> product) {
  const unsigned index = warp_in_grid<Tuning::cta_threads>();
  if (index >= layout.block_count) return;
  const BandBlock block = layout.blocks[index];
  const T* const lane_x = pinned(product.x + block.first_row + lane_id());

  T sum = 0;
#pragma unroll 1
  for (int done = 0; done < block.diagonals(); done += warp_lanes) {
    const std::int64_t first = block.first_diagonal() + done;
    const int left = block.diagonals() - done;
    const auto* const words = reinterpret_cast<const uint2*>(layout.diagonals + first);
    const auto held =
        lane_id() < left ? same_bits<Diagonal>(load_streaming(words + lane_id())) : Diagonal{};
    const Code* const lane_codes = codes_from<Code>(layout.codes, first * band_rows + lane_id());
#pragma unroll 1
    for (int next = 0; next < left && next < warp_lanes; next += Tuning::diagonals_in_flight) {
      add_diagonals<T, Code, Tuning::diagonals_in_flight>(held, next, left, lane_codes, table,
                                                          lane_x, sum);
    }
  }
  finish_rows<band_rows>(product, layout.joins, block.slot, block.first_row, sum);
}

}  // namespace bitspmv::detail::gpu
