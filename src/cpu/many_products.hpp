// The two ways of a product with several vectors on the CPU. By rows, a pack holds up to 8 vectors.
// By vectors, the kernels for one vector take turns on a few blocks at a time, which stay in the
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

/// Row by row, which keeps each of the few columns a stream.
template <class T>
void copy_vectors(Vectors<const T> from, Vectors<T> to, std::int64_t rows, int vectors,
                  int threads) {
  for_each_range(rows, min_threaded_elements / vectors, threads,
                 [=](std::int64_t first, std::int64_t last) {
                   const auto copy_rows = [=](auto count) {
                     for (std::int64_t row = first; row < last; ++row) {
                       for (int vector = 0; vector < count; ++vector)
                         *to.at(row, vector) = *from.at(row, vector);
                     }
                   };
                   if (vectors == cpu::pack_lanes)
                     return copy_rows(std::integral_constant<int, cpu::pack_lanes>{});
                   if (vectors == cpu::half_lanes)
                     return copy_rows(std::integral_constant<int, cpu::half_lanes>{});
                   if (vectors == 2) return copy_rows(std::integral_constant<int, 2>{});
                   copy_rows(vectors);
                 });
}

template <class T>
void multiply_slice(const CpuPlan<T>& plan, ManyProduct<T> slice, CpuScratch<T>& scratch, int bay,
                    int threads) {
  const cpu::ManyKernels<T>& kernels = plan.kernels_for(slice);
  if (slice.atomic && threads == 1) {
    slice.atomic = false;
    slice.beta = {T{1}};
  }
  for (std::size_t i = 0; i < plan.slabs.size(); ++i) {
    plan.slabs[i].shares.share_out(threads, [&](KindId id, std::int64_t first, std::int64_t last) {
      ManyProduct<T> own = slice.for_slab(i);
      own.partials = scratch.start_of_bay(scratch.slots[id].partials, bay);
      own.arrivals = scratch.start_of_bay(scratch.slots[id].arrivals, bay);
      Kinds::with(id,
                  [&](auto kind) { kernels[kind](plan.slabs[i].layouts[kind], first, last, own); });
    });
  }
}

template <class T>
bool needs_x_in_rows(const ManyProduct<T>& product) {
  return product.x.vector_step != 1 && !product.scatters;
}

/// The vectors in each slice of `multiply_by_rows`.
template <class T>
int width_by_rows(const ManyProduct<T>& product, const CpuScratch<T>& scratch) {
  if (needs_x_in_rows(product)) return scratch.staged_width();
  return scratch.has_slots ? scratch.width : max_slice_vectors;
}

template <class T>
void multiply_by_rows(const CpuPlan<T>& plan, const ManyProduct<T>& product,
                      CpuScratch<T>& scratch) {
  // A round of 8 vectors takes about as long as 4 products with one. A copy of X must reach the
  // other cores first, which on a small matrix takes what they would gain.
  const int team = plan.useful_threads(std::clamp(product.vectors / 2, 2, max_slice_vectors));
  const int threads = needs_x_in_rows(product) ? plan.useful_threads(2) : team;
  if (product.skips_matrix() || product.atomic) scale_vectors(product, threads);
  if (product.skips_matrix()) return;

  const int width = width_by_rows(product, scratch);
  const bool stages = needs_x_in_rows(product) && width > 1;
  std::unique_lock staging_turn(scratch.staging_mutex, std::defer_lock);
  std::unique_lock turn(scratch.mutex, std::defer_lock);
  if (stages) staging_turn.lock();
  if (scratch.has_slots) turn.lock();
  const auto take_slices = [&](int bay, int bays, int threads_for_each) {
    for (std::int64_t first = std::int64_t{bay} * width; first < product.vectors;
         first += std::int64_t{bays} * width) {
      ManyProduct<T> slice = product.slice(first, width);
      if (stages && slice.vectors > 1) {
        const Vectors<T> copy{scratch.staged + std::int64_t{bay} * width * slice.cols,
                              slice.vectors, 1};
        copy_vectors(slice.x, copy, slice.cols, slice.vectors, threads_for_each);
        slice.x = copy.read_only();
      }
      multiply_slice(plan, slice, scratch, bay, threads_for_each);
    }
  };
  // With a slice for each thread, no copy has to leave the core that made it.
  if (stages && !product.atomic && team <= std::min(scratch.bays, product.vectors / width)) {
    on_each_thread(team, [&](int thread, int team_size) { take_slices(thread, team_size, 1); });
  } else {
    take_slices(0, 1, threads);
  }
}

/// Calls `multiply(slice)` on slices whose vectors are contiguous, copying those that are not.
template <class T, class Multiply>
void with_contiguous_vectors(const CpuPlan<T>& plan, const ManyProduct<T>& product,
                             CpuScratch<T>& scratch, const Multiply& multiply) {
  if (product.has_contiguous_vectors()) return multiply(product);
  const std::scoped_lock turn(scratch.staging_mutex);
  const int width = scratch.staged_width();
  const int threads = plan.useful_threads(width);
  const Vectors<T> x{scratch.staged, 1, product.cols};
  const Vectors<T> y{x.at(0, width), 1, product.rows};
  for (std::int64_t first = 0; first < product.vectors; first += width) {
    const ManyProduct<T> given = product.slice(first, width);
    ManyProduct<T> slice = given;
    if (given.x.row_step != 1) {
      copy_vectors(given.x, x, given.cols, given.vectors, threads);
      slice.x = x.read_only();
    }
    const bool copies_y = given.y.row_step != 1;
    if (copies_y) slice.y = y;
    if (copies_y && !given.beta.is(T{0}))
      copy_vectors(given.y.read_only(), y, given.rows, given.vectors, threads);
    multiply(slice);
    if (copies_y) copy_vectors(y.read_only(), given.y, given.rows, given.vectors, threads);
  }
}

/// For contiguous vectors, and a plan of one slab that needs neither scratch nor atomics.
template <class T>
void multiply_in_turns(const CpuPlan<T>& plan, const ManyProduct<T>& product) {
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
