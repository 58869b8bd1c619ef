// Adds up the shared rows of segments in a second kernel, after all blocks have filled their slots.
// With very many slots, that is faster than each block waiting on an atomic arrival counter.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/codecs.hpp"
#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/segment_layout.hpp"

namespace bitspmv::detail::gpu {

inline constexpr int join_cta_threads = 256;

/// A thread for each slot. The thread of a join's first slot adds up the join: alone if it has few
/// slots, as most do, and otherwise with its whole warp.
template <class T, class AnyProduct>
__global__ void __launch_bounds__(join_cta_threads, 1)
    join_kernel(const SegmentLayout layout, const ValueTable<T> /*table*/,
                const AnyProduct product) {
  trigger_dependent_launch();
  const Join* const joins = layout.joins;
  const std::int32_t slots = layout.deferred_slots;
  const std::int64_t slot = std::int64_t{blockIdx.x} * join_cta_threads + threadIdx.x;
  const Join join = slot < slots ? joins[slot] : Join{};
  const bool leads = slot < slots && join.first_slot == slot && join.row != no_row;
  const bool is_short = join.slots <= join_loads_per_lane && join.parent_slot == no_slot;
  grid_dependency_sync();
  if (leads && is_short) {
    const T operand = load_operand(product, join.row, true);
    const T sum = Slots<T>::drain(product.partials + slot, join.slots, 1);
    leave_term(product, place_of_term(join), write_row(product, join.row, sum, operand));
  }
  for (unsigned lanes = __ballot_sync(all_lanes, leads && !is_short); lanes != 0;
       lanes &= lanes - 1) {
    const Join& led = joins[slot - lane_id() + __ffs(lanes) - 1];
    const auto extras = load_extras<1>(product, led.parent_slot, led.row, place_of_term(led));
    finish_rows<1>(product, joins, led.parent_slot, led.row, add_up_join<1>(product, led), extras);
  }
}

}  // namespace bitspmv::detail::gpu
