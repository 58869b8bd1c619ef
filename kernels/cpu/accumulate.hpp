// How a block's row sums reach y on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "kernels/joins.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail::cpu {

template <class T>
void add_atomically(T& target, T value) {
  if constexpr (is_complex_number<T>) {
    add_atomically(target.re, value.re);
    add_atomically(target.im, value.im);
  } else {
    std::atomic_ref<T>(target).fetch_add(value, std::memory_order_relaxed);
  }
}

/// Σ term_of(i) for i in [first, last), in four sums so that the additions overlap.
template <class TermOf>
auto sum_terms(std::int64_t first, std::int64_t last, const TermOf& term_of) {
  std::array<decltype(term_of(first)), 4> sums{};
  for (; first + 4 <= last; first += 4) {
    for (int i = 0; i < 4; ++i) sums[i] += term_of(first + i);
  }
  for (; first < last; ++first) sums[0] += term_of(first);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Applies the epilogue to `sums` in place, and writes them to the `count` rows of y from
/// `first_row`. With a reduction, stores the sum of those rows' terms at `place_of_term`.
template <class T>
[[gnu::noinline]] void write_rows(const FusedProduct<T>& product, std::int64_t first_row,
                                  T* __restrict sums, int count, std::int64_t place_of_term) {
  const Epilogue<T>& epilogue = product.epilogue;
  epilogue.template apply<const T*>(epilogue.b, epilogue.d, product.x, product.y,
                                    [&](const auto& step) {
                                      for (int i = 0; i < count; ++i)
                                        sums[i] = step(sums[i], first_row + i);
                                    });
  T* const y = product.y + first_row;
  if (product.atomic) {
    for (int i = 0; i < count; ++i) add_atomically(y[i], sums[i]);
    return;
  }
  std::copy_n(sums, count, y);
  if (product.reduction == Reduction::norm) {
    product.terms[place_of_term] =
        sum_terms(0, count, [=](std::int64_t i) { return norm_term(sums[i]); });
  } else if (product.reduction == Reduction::dot) {
    const T* const x = product.x + first_row;
    product.terms[place_of_term] =
        sum_terms(0, count, [=](std::int64_t i) { return dot_term(x[i], sums[i]); });
  }
}

/// Increments the join's counter. Returns true for the last arrival, and then resets the counter.
inline bool arrives_last(std::uint32_t& counter, const Join& join) {
  const std::atomic_ref<std::uint32_t> arrivals(counter);
  const auto last = static_cast<std::uint32_t>(join.slots - 1);
  if (arrivals.fetch_add(1, std::memory_order_acq_rel) != last) return false;
  arrivals.store(0, std::memory_order_relaxed);
  return true;
}

/// Stores a block's partial sums of `width` rows in its slot; the last to arrive adds up the join.
/// Not inlined, since two copies might be optimised to round differently, and y depend on timing.
template <int width, class T>
[[gnu::noinline]] void join_rows(const FusedProduct<T>& product, const Join* joins,
                                 std::int32_t slot, std::int32_t first_row, const T* part) {
  T sums[width];
  std::copy_n(part, width, sums);
  for (;;) {
    const Join& join = joins[slot];
    std::copy_n(sums, width, product.partials + std::int64_t{slot} * width);
    if (!arrives_last(product.arrivals[join.first_slot], join)) return;
    std::fill_n(sums, width, T{0});
    const T* partial = product.partials + std::int64_t{join.first_slot} * width;
    for (int i = 0; i < join.slots; ++i) {
      for (T& sum : sums) sum += *partial++;
    }
    slot = join.parent_slot;
    if (slot != no_slot) continue;
    write_rows(product, first_row, sums, std::min(width, product.rows - first_row),
               place_of_term(join));
    return;
  }
}

}  // namespace bitspmv::detail::cpu
