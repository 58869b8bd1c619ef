// A warp multiplies one block of any kind by several vectors. The kind's walk finds the entries of
// each row, and tuning.hpp draws how the lanes share the rows and vectors.
#pragma once

#include "kernels/cuda/many/lane.cuh"

namespace bitspmv::detail::gpu {

/// 2 to the `part_bits` neighbouring groups share each row. A negative `row` leaves a group idle.
template <int in_flight, class Walk, class T, Loads loads>
__device__ __forceinline__ void multiply_rows(const Walk& walk, int row, int part_bits,
                                              const LaneVectors<T, loads>& lane,
                                              const ManyProduct<T>& product, int lane_bits) {
  const RowPart part{row, lane_id() >> lane_bits & ((1 << part_bits) - 1), part_bits};
  const bool works = row >= 0 && lane.has_any();
  if (loads == Loads::strided && product.scatters) {
    if (!works) return;
    const auto x = lane.load_x(walk.first_row() + row);
    walk.template for_each_batch<1>(part, [&](const auto& columns, const auto& value_of) {
      lane.scatter(x, columns, value_of);
    });
    return;
  }
  typename LaneVectors<T, loads>::Elements sums{};
  if (works) {
    walk.template for_each_batch<in_flight>(part, [&](const auto& columns, const auto& value_of) {
      lane.add(sums, columns, value_of);
    });
  }
#pragma unroll 1
  for (int bit = lane_bits; bit < lane_bits + part_bits; ++bit) lane.add_across(sums, 1 << bit);
  if (!works || part.index != 0) return;
  if (const RowSlot place = walk.slot_of(row); place.slot != no_slot) {
    lane.leave(place, sums);
  } else {
    lane.write(walk.first_row() + row, sums);
  }
}

/// The groups take the rows in passes. After a pass, the whole warp takes each of its long rows.
template <int in_flight, class Walk, class T, Loads loads>
__device__ __forceinline__ void multiply_block(const Walk& walk, const LaneVectors<T, loads>& lane,
                                               const ManyProduct<T>& product, int lane_bits) {
  constexpr int warp_bits = 5;
  const int group_bits = warp_bits - lane_bits;
  const int needed_bits = warp_lanes - __clz(walk.rows() - 1);
  const int part_bits = needed_bits < group_bits ? group_bits - needed_bits : 0;
  const int row_bits = lane_bits + part_bits;  // of the lanes that share a row
  const int pass_rows = warp_lanes >> row_bits;
  unsigned long_rows = 0;  // each by its first lane
#pragma unroll 1
  for (int next = 0; next < walk.rows() || long_rows != 0;) {
    const bool takes_long_row = long_rows != 0;
    int row = 0;
    if (takes_long_row) {
      row = next - pass_rows + ((__ffs(long_rows) - 1) >> row_bits);
      long_rows &= long_rows - 1;
    } else {
      row = next + (lane_id() >> row_bits);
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

/// Counts the warp in at its filled slot; the last to arrive adds up the join, a lane for each sum.
template <class T>
__device__ __forceinline__ void join_many(const ManyProduct<T>& product, const Join* joins,
                                          std::int32_t slot, int width, std::int32_t first_row,
                                          int rows) {
  const int stride = width * product.vectors;
#pragma unroll 1
  while (slot != no_slot) {
    const Join join = joins[slot];
    if (!arrives_last(product.arrivals, join)) return;
    slot = join.parent_slot;
#pragma unroll 1
    for (int k = lane_id(); k < rows * product.vectors; k += warp_lanes) {
      T* const partials = product.partials + product.place_in_slot(join.first_slot, width, 0) + k;
      T sum = 0;
#pragma unroll 1
      for (int done = 0; done < join.slots; done += join_loads_per_lane) {
        sum += Slots<T>::drain(partials + done * stride, (join.slots - done) * stride, stride);
      }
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

template <class Walk, class T, class Tuning, Loads loads = Tuning::loads>
__global__ void __launch_bounds__(Tuning::cta_threads, resident_ctas<Tuning>)
    many_kernel(const __grid_constant__ typename Walk::Layout layout,
                const __grid_constant__ ManyProduct<T> product,
                const __grid_constant__ Grouping grouping) {
  trigger_dependent_launch();
  const unsigned index = blockIdx.x * (blockDim.x / warp_lanes) + warp_in_cta();
  if (index >= layout.block_count) return;
  const Walk walk(layout, index, product, grouping.trial);
  grid_dependency_sync();
#pragma unroll 1
  for (int start = 0; start < product.vectors;
       start += lane_vectors<T>(loads) << grouping.lane_bits) {
    multiply_block<Tuning::entries_in_flight>(walk, LaneVectors<T, loads>(product, grouping, start),
                                              product, grouping.lane_bits);
  }
  walk.for_each_slot([&](std::int32_t slot, int width, std::int32_t first_row, int rows) {
    join_many(product, layout.joins, slot, width, first_row, rows);
  });
}

}  // namespace bitspmv::detail::gpu
