// The two ways of a product with several vectors on the CPU. By rows, a pack holds 8 vectors. By
// vectors, the kernels for one vector take turns on a few blocks at a time, which stay in the
// cache.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

#include "cpu/plan.hpp"
#include "cpu/scratch.hpp"

namespace bitspmv::detail {

/// Y ← β·Y
template <class T>
void scale_vectors(const ManyProduct<T>& product, int threads) {
  if (product.beta.is(T{1})) return;
  const auto grain = divide_up<std::int64_t>(min_threaded_elements, product.vectors);
  for_each_index(product.rows, grain, threads, [&](std::int64_t row) {
    for (int vector = 0; vector < product.vectors; ++vector) {
      T* const y = product.y.at(row, vector);
      *y = product.beta.is(T{0}) ? T{0} : product.beta.value * *y;
    }
  });
}

/// Copies X into `room`, row after row.
template <class T>
Vectors<const T> staged_by_rows(const ManyProduct<T>& product, T* room, int threads) {
  const Vectors<const T> x = product.x;
  const int vectors = product.vectors;
  for_each_range(product.cols, min_threaded_elements / vectors, threads,
                 [=](std::int64_t first, std::int64_t last) {
                   for (std::int64_t row = first; row < last; ++row) {
                     for (int i = 0; i < vectors; ++i) room[row * vectors + i] = *x.at(row, i);
                   }
                 });
  return {room, vectors, 1};
}

template <class T>
void multiply_slice(const CpuPlan<T>& plan, ManyProduct<T> slice, CpuScratch<T>& scratch,
                    int threads) {
  const auto& kernels = (slice.scatters ? plan.scatter_kernels : plan.kernels).many;
  if (slice.atomic && threads == 1) {
    slice.atomic = false;
    slice.beta = {T{1}};
  }
  for (std::size_t i = 0; i < plan.slabs.size(); ++i) {
    plan.slabs[i].shares.share_out(threads, [&](KindId id, std::int64_t first, std::int64_t last) {
      ManyProduct<T> own = slice.for_slab(i);
      own.partials = scratch.slots[id].partials.data();
      own.arrivals = scratch.slots[id].arrivals.data();
      Kinds::with(id,
                  [&](auto kind) { kernels[kind](plan.slabs[i].layouts[kind], first, last, own); });
    });
  }
}

template <class T>
void multiply_by_rows(const CpuPlan<T>& plan, const ManyProduct<T>& product, bool has_slots,
                      CpuScratch<T>& scratch) {
  const int threads =
      plan.useful_threads(divide_up(std::min(product.vectors, max_slice_vectors), 4));
  if (product.skips_matrix() || product.atomic) scale_vectors(product, threads);
  if (product.skips_matrix()) return;

  const bool needs_rows = product.x.vector_step != 1 && !product.scatters;
  int width = needs_rows || has_slots ? scratch.width : max_slice_vectors;
  if (needs_rows) width = std::min(width, staged_vectors);
  std::unique_lock turn(scratch.mutex, std::defer_lock);
  if (has_slots || (needs_rows && width > 1)) turn.lock();
  for (std::int64_t first = 0; first < product.vectors; first += width) {
    ManyProduct<T> slice = product.slice(first, width);
    if (needs_rows && slice.vectors > 1) slice.x = staged_by_rows(slice, scratch.staged_x, threads);
    multiply_slice(plan, slice, scratch, threads);
  }
}

/// For contiguous vectors, and a plan of one slab that needs neither scratch nor atomics.
template <class T>
void multiply_by_vectors(const CpuPlan<T>& plan, const ManyProduct<T>& product) {
  constexpr std::int64_t cached_blocks = 64;
  const SharedSlab& slab = plan.slabs.front();
  const int threads = plan.useful_threads(product.vectors);
  slab.shares.share_out(threads, [&](KindId id, std::int64_t begin, std::int64_t end) {
    Kinds::with(id, [&](auto kind) {
      for (std::int64_t first = begin; first < end; first += cached_blocks) {
        for (int vector = 0; vector < product.vectors; ++vector) {
          plan.kernels.single[kind](slab.layouts[kind], first, std::min(first + cached_blocks, end),
                                    product.table, {product.single(vector), nullptr});
        }
      }
    });
  });
}

}  // namespace bitspmv::detail
