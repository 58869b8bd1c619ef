#pragma once

#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

/// `store_first` without a masked store, which most processors lack and AMD's are slow at.
template <class Pack, class T>
void store_some(const Pack& pack, T* values, int count) {
  if (count == pack_lanes) return pack.store(values);
  T all[pack_lanes];
  pack.store(all);
#pragma GCC unroll 8
  for (int i = 0; i < pack_lanes - 1; ++i) {
    if (i < count) values[i] = all[i];
  }
}

}  // namespace bitspmv::detail::cpu
