// How the row sums of several vectors reach Y on the CPU, where packs do not help.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/cpu/accumulate.hpp"
#include "kernels/cpu/many/decoder.hpp"

namespace bitspmv::detail::cpu {

/// Counts a block in at its filled slot; the last to arrive adds up the join. Not inlined, for
/// `join_rows`' reason.
template <class T>
[[gnu::noinline]] void join_many(const ManyProduct<T>& product, const Join* joins, int slot_width,
                                 std::int32_t slot, std::int32_t first_row) {
  const int rows = std::min(slot_width, product.rows - first_row);
  const int count = rows * product.vectors;
  const auto sums_in = [&](std::int32_t each) {
    return product.partials + product.place_in_slot(each, slot_width, 0);
  };
  while (arrives_last(product.arrivals[joins[slot].first_slot], joins[slot])) {
    const Join& join = joins[slot];
    T* const sums = sums_in(join.first_slot);
    for (int i = 1; i < join.slots; ++i) {
      const T* const more = sums_in(join.first_slot + i);
      for (int k = 0; k < count; ++k) sums[k] += more[k];
    }
    slot = join.parent_slot;
    if (slot != no_slot) {
      std::copy_n(sums, count, sums_in(slot));
      continue;
    }
    for (int k = 0; k < count; ++k) {
      T* const y = product.y.at(product.order.original(first_row + k / product.vectors),
                                k % product.vectors);
      *y = scaled_sum(product.alpha.value, sums[k], product.beta.value, y);
    }
    return;
  }
}

/// Y += α·blocksᵀ·X, for any kind.
template <class Layout, class T>
void scatter_many(const Layout& layout, std::int64_t first, std::int64_t last,
                  const ManyProduct<T>& product) {
  const Decoder<T> decoder(layout.codes, product);
  for (std::int64_t index = first; index < last; ++index) {
    layout.for_each_entry(index, [&](std::int32_t row, std::int32_t column, std::int64_t position) {
      T room;
      const T value = *decoder.values(position, 1, &room);
      for (int vector = 0; vector < product.vectors; ++vector) {
        const T term = product.alpha.value * (value * *product.x.at(row, vector));
        T& y = *product.y.at(column, vector);
        if (product.atomic) {
          add_atomically(y, term);
        } else {
          y += term;
        }
      }
    });
  }
}

}  // namespace bitspmv::detail::cpu
