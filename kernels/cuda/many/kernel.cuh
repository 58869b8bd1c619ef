// A warp multiplies one block of any kind by several vectors. The kind's walk finds the entries of
// each row, and tuning.hpp draws how the lanes share the rows and vectors.
#pragma once

#include "kernels/cuda/many/lane.cuh"

namespace bitspmv::detail::gpu {

inline constexpr int warp_bits = 5;

/// ⌈log₂ count⌉
__device__ __forceinline__ int bits_to_count(int count) { return warp_lanes - __clz(count - 1); }

/// 2 to the `part_bits` neighbouring groups share each row. A negative `row` leaves a group idle.
template <int in_flight, class Walk, class T, Loads loads>
__device__ __forceinline__ void multiply_rows(const Walk& walk, int row, int part_bits,
                                              const LaneVectors<T, loads>& lane,
                                              const ManyProduct<T>& product, int lane_bits) {
  const RowPart part{row, lane_id() >> lane_bits & ((1 << part_bits) - 1), part_bits,
                     loads == Loads::strided};
  const bool works = row >= 0 && lane.has_any();
  const bool scatters = loads == Loads::strided && product.scatters;
  typename LaneVectors<T, loads>::Elements sums{};
  if (works && !scatters) {
    walk.template for_each_batch<in_flight>(part, [&](const auto& entries, const auto& value_of) {
      lane.add(sums, entries, value_of);
    });
  }
  if (works && (scatters || lane.has_nan(sums))) {
    // Entry by entry, so that the missing ones take no part.
    sums = {};
    walk.template for_each_batch<1>(
        part, [&]<int count>(const Batch<Entry, count>& entries, const auto& value_of) {
#pragma unroll
          for (int i = 0; i < count; ++i) {
            if (!entries.at[i].exists) continue;
            if (scatters) {
              lane.scatter(walk.first_row() + row, entries.at[i].column, value_of(i));
            } else {
              lane.add(sums, Batch<Entry, 1>{entries.at[i]}, [&](int) { return value_of(i); });
            }
          }
        });
  }
  if (scatters) return;
#pragma unroll 1
  for (int bit = lane_bits; bit < lane_bits + part_bits; ++bit) lane.add_across(sums, 1 << bit);
  if (!works || part.index != 0) return;
  if (const RowSlot place = walk.slot_of(row); place.slot != no_slot) {
    lane.leave(place, sums);
  } else {
    lane.write(walk.first_row() + row, sums);
  }
}

/// The groups of the block's warps take its rows in passes. After a pass, a whole warp takes each
/// of its long rows.
template <int in_flight, class Walk, class T, Loads loads>
__device__ __forceinline__ void multiply_block(const Walk& walk, const LaneVectors<T, loads>& lane,
                                               const ManyProduct<T>& product,
                                               const Grouping& grouping) {
  const int lane_bits = grouping.lane_bits;
  const int group_bits = warp_bits - lane_bits;
  const int needed_bits = max(bits_to_count(walk.rows()) - grouping.sharing_bits, 0);
  const int part_bits = max(group_bits - needed_bits, 0);
  const int row_bits = lane_bits + part_bits;  // of the lanes that share a row
  const int block_lanes = warp_lanes << grouping.sharing_bits;
  const int block_lane = static_cast<int>(threadIdx.x) & (block_lanes - 1);
  const int pass_rows = block_lanes >> row_bits;
  unsigned long_rows = 0;  // each by its first lane
#pragma unroll 1
  for (int next = 0; next < walk.rows() || long_rows != 0;) {
    const bool takes_long_row = long_rows != 0;
    int row = 0;
    if (takes_long_row) {
      row = next - pass_rows + ((block_lane - lane_id() + __ffs(long_rows) - 1) >> row_bits);
      long_rows &= long_rows - 1;
    } else {
      row = next + (block_lane >> row_bits);
      next += pass_rows;
      if (row >= walk.rows()) row = -1;
      if constexpr (Walk::has_long_rows) {
        const bool is_long = row >= 0 && walk.is_long(row, 1 << row_bits);
        long_rows = __ballot_sync(all_lanes, is_long && (lane_id() & ((1 << row_bits) - 1)) == 0);
        if (is_long) row = -1;
      }
    }
    multiply_rows<in_flight>(walk, row, takes_long_row ? group_bits : part_bits, lane, product,
                             lane_bits);
  }
}

/// The k-th of each slot's sums, added up over a join. Lanes that are 2 to the `sum_bits` apart
/// have the same k, and share the slots. The whole warp calls it.
template <class T>
__device__ __forceinline__ T add_up_sum(const ManyProduct<T>& product, const Join& join, int width,
                                        int k, int sum_bits, bool exists) {
  const int stride = width * product.vectors;
  const int parts = warp_lanes >> sum_bits;
  T* const partials = product.partials + product.place_in_slot(join.first_slot, width, 0) + k;
  T sum = 0;
#pragma unroll 1
  for (int done = lane_id() >> sum_bits; exists && done < join.slots;
       done += join_loads_per_lane * parts) {
    sum += Slots<T>::drain(partials + done * stride, (join.slots - done) * stride, stride * parts);
  }
#pragma unroll 1
  for (int bit = sum_bits; bit < warp_bits; ++bit) sum += shuffle_xor(sum, 1 << bit);
  return sum;
}

/// Counts the warp in at its filled slot; the last to arrive adds up the join.
template <class T>
__device__ __forceinline__ void join_many(const ManyProduct<T>& product, const Join* joins,
                                          std::int32_t slot, int width, std::int32_t first_row,
                                          int rows) {
  const int sums = rows * product.vectors;
  const int sum_bits = min(bits_to_count(sums), warp_bits);
#pragma unroll 1
  while (slot != no_slot) {
    const Join join = joins[slot];
    if (!arrives_last(product.arrivals, join)) return;
    slot = join.parent_slot;
#pragma unroll 1
    for (int first = 0; first < sums; first += warp_lanes) {
      const int k = first + (lane_id() & ((1 << sum_bits) - 1));
      const T sum = add_up_sum(product, join, width, k, sum_bits, k < sums);
      if (first + lane_id() >= sums) continue;
      if (slot != no_slot) {
        Slots<T>::fill(product.partials + product.place_in_slot(slot, width, 0) + k, sum);
      } else {
        T* const y = product.y.at(product.order.original(first_row + k / product.vectors),
                                  k % product.vectors);
        *y = scaled_sum(product.alpha.get(), sum, product.beta.get(), y);
      }
    }
  }
}

template <class Walk, class T, Loads loads>
struct ManyTuning {
  static constexpr int cta_threads = many_cta_threads;
  static constexpr Occupancy tuned = Walk::tuning.with(loads);
  static constexpr int most_warps = is_complex_number<T> ? 16 : (is_blackwell ? 20 : 32);
  static constexpr int resident_warps =
      tuned.resident_warps < most_warps ? tuned.resident_warps : most_warps;
  static constexpr int entries_in_flight =
      is_complex_number<T> && tuned.entries_in_flight > 4 ? 4 : tuned.entries_in_flight;
};

template <class Walk, class T, Loads loads, class Tuning = ManyTuning<Walk, T, loads>>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    many_kernel(const __grid_constant__ typename Walk::Layout layout,
                const __grid_constant__ ManyProduct<T> product,
                const __grid_constant__ Grouping grouping) {
  trigger_dependent_launch();
  const unsigned index = warp_in_grid<Tuning::cta_threads>() >> grouping.sharing_bits;
  if (index >= layout.block_count) return;
  const Walk walk(layout, index, product);
  grid_dependency_sync();
#pragma unroll 1
  for (int start = 0; start < product.vectors;
       start += lane_vectors<T>(loads) << grouping.lane_bits) {
    multiply_block<Tuning::entries_in_flight>(walk, LaneVectors<T, loads>(product, grouping, start),
                                              product, grouping);
  }
  if (grouping.sharing_bits > 0) {
    __syncthreads();
    if (threadIdx.x >= warp_lanes) return;
  }
  walk.for_each_slot([&](std::int32_t slot, int width, std::int32_t first_row, int rows) {
    join_many(product, layout.joins, slot, width, first_row, rows);
  });
}

}  // namespace bitspmv::detail::gpu
