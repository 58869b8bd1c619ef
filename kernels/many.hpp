// The operands of a product with several vectors, Y ← α·op(A)·X + β·Y, as a kernel sees them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kernels/arrangement.hpp"
#include "kernels/codecs.hpp"
#include "kernels/joins.hpp"

namespace bitspmv::detail {

/// The most vectors in one pass over the matrix. More would gain nothing, and push X from the
/// cache.
inline constexpr int max_slice_vectors = 64;

/// Scratch grows by doubling, so that a solver which adds vectors one by one seldom allocates.
inline int scratch_width(int vectors) {
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::clamp(vectors, 1, max_slice_vectors))));
}

/// X or Y. One of the two steps is 1.
template <class T>
struct Vectors {
  T* data;
  std::int64_t row_step;
  std::int64_t vector_step;

  [[nodiscard]] BITSPMV_HOST_DEVICE T* at(std::int64_t row, std::int64_t vector) const {
    return data + row * row_step + vector * vector_step;
  }
  [[nodiscard]] Vectors<const T> read_only() const { return {data, row_step, vector_step}; }
  /// From the first element to the last, gaps included.
  [[nodiscard]] std::int64_t extent(std::int64_t rows, std::int64_t vectors) const {
    return rows == 0 || vectors == 0 ? 0 : (rows - 1) * row_step + (vectors - 1) * vector_step + 1;
  }
};

/// The rows and columns are those of op(A).
template <class T>
struct ManyProduct {
  Vectors<const T> x;
  Vectors<T> y;
  std::int32_t rows;
  std::int32_t cols;
  int vectors;
  Factor<T> alpha;
  Factor<T> beta;
  bool atomic;    ///< blocks add into Y, which an earlier pass has scaled by β
  bool scatters;  ///< op(A) is the transpose of what is stored; only if it is atomic

  // The back end fills in the rest. These kernels pick their own codec as they run, which costs
  // little beside several vectors, and saves compiling them for each.
  CodecId codec = 0;
  int code_bytes = 0;
  ValueTable<T> table{};
  Reordering order{};                 ///< whole rows of X and Y are found through it, in place
  T* partials = nullptr;              ///< scratch: `vectors` sums for each row of each slot
  std::uint32_t* arrivals = nullptr;  ///< scratch: a counter for each slot, zero between products

  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t stored_rows() const {
    return scatters ? cols : rows;
  }

  /// Where the partial sums of a slot's row start.
  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t place_in_slot(std::int32_t slot, int slot_width,
                                                               int row) const {
    return (std::int64_t{slot} * slot_width + row) * vectors;
  }

  /// Whether A takes no part.
  [[nodiscard]] bool skips_matrix() const { return alpha.is(T{0}) || cols == 0; }

  /// The product with at most `width` of the vectors, from `first` on.
  [[nodiscard]] ManyProduct slice(std::int64_t first, int width) const {
    ManyProduct part = *this;
    if (cols > 0) part.x.data = x.at(0, first);
    part.y.data = y.at(0, first);
    part.vectors = static_cast<int>(std::min<std::int64_t>(width, vectors - first));
    return part;
  }

  /// The product with one slab. All but the first add to Y.
  [[nodiscard]] ManyProduct for_slab(std::size_t slab) const {
    ManyProduct part = *this;
    if (slab > 0) part.beta = {T{1}};
    return part;
  }

  /// Whether each vector could go to the kernels for one vector as it lies.
  [[nodiscard]] bool has_contiguous_vectors() const { return x.row_step == 1 && y.row_step == 1; }

  /// The product with one of them.
  [[nodiscard]] FusedProduct<T> single(int vector) const {
    const ManyProduct part = slice(vector, 1);
    return {{.x = part.x.data, .y = part.y.data, .rows = rows, .cols = cols, .atomic = atomic},
            {.alpha = alpha, .beta = beta},
            Reduction::none};
  }
};

/// α·sum + β·`*y`. A factor of 0 drops its part, even a NaN.
template <class T>
BITSPMV_HOST_DEVICE T scaled_sum(T alpha, T sum, T beta, const T* y) {
  const T scaled = alpha == T{0} ? T{0} : alpha * sum;
  return beta == T{0} ? scaled : scaled + beta * *y;
}

}  // namespace bitspmv::detail
