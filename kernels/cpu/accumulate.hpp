// How a block's row sums reach y on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/common.hpp"
#include "kernels/joins.hpp"
#include "kernels/values.hpp"

namespace bitspmv::detail::cpu {

template <class Code, class T>
T value_at(const void* codes, const ValueTable<T>& table, std::int64_t position) {
  if constexpr (std::is_empty_v<Code>) {
    return table.uniform;
  } else {
    return decode(table, static_cast<const Code*>(codes)[position]);
  }
}

/// y[first_row + i] ← α·sums[i] + β·y[first_row + i], for i < count
template <class T>
void write_rows(const Product<T>& product, std::int32_t first_row, const T* sums, int count) {
  T* const y = product.y + first_row;
  const T alpha = product.alpha;
  const T beta = product.beta;
  if (product.atomic) {
    for (int i = 0; i < count; ++i) {
      std::atomic_ref<T>(y[i]).fetch_add(alpha * sums[i], std::memory_order_relaxed);
    }
  } else if (beta == T{0}) {
    for (int i = 0; i < count; ++i) y[i] = alpha * sums[i];
  } else {
    for (int i = 0; i < count; ++i) y[i] = alpha * sums[i] + beta * y[i];
  }
}

/// Counts this block in, and says whether it came last; if so, the counter is zero again.
inline bool arrives_last(std::uint32_t& counter, const Join& join) {
  const std::atomic_ref<std::uint32_t> arrivals(counter);
  const auto last = static_cast<std::uint32_t>(join.slots - 1);
  if (arrivals.fetch_add(1, std::memory_order_acq_rel) != last) return false;
  arrivals.store(0, std::memory_order_relaxed);
  return true;
}

/// Finishes the rows from `first_row`. With a slot, `sums` are partial.
template <class T, std::size_t width>
void finish_rows(const Product<T>& product, const Join* joins, std::int32_t slot,
                 std::int32_t first_row, std::array<T, width> sums) {
  while (slot != no_slot) {
    const Join& join = joins[slot];
    std::copy(sums.begin(), sums.end(), product.partials + slot * width);
    if (!arrives_last(product.arrivals[join.first_slot], join)) return;
    sums = {};
    const T* partial = product.partials + join.first_slot * width;
    for (int i = 0; i < join.slots; ++i) {
      for (T& sum : sums) sum += *partial++;
    }
    slot = join.parent_slot;
  }
  write_rows(product, first_row, sums.data(),
             std::min(static_cast<int>(width), product.rows - first_row));
}

}  // namespace bitspmv::detail::cpu
