// One lane's vectors in one round: how it reads X, adds up a row and writes Y.
#pragma once

#include "kernels/cuda/accumulate.cuh"
#include "kernels/cuda/many/entries.cuh"
#include "kernels/cuda/many/tuning.hpp"

namespace bitspmv::detail::gpu {

/// The lane has `pieces` pieces of `piece_vectors` neighbouring vectors. In memory, the pieces of a
/// group's lanes take turns.
template <class T, Loads loads>
class LaneVectors {
  static constexpr bool is_packed = loads != Loads::strided;
  static constexpr int pieces = is_packed ? packs_of(loads) : lane_vectors<T>(loads);
  static constexpr int piece_vectors = lane_vectors<T>(loads) / pieces;
  using Piece = Batch<T, piece_vectors>;

 public:
  using Elements = Batch<Piece, pieces>;

  __device__ __forceinline__ LaneVectors(const ManyProduct<T>& product, const Grouping& grouping,
                                         int round_start)
      : product_(product),
        grouping_(grouping),
        first_(round_start + (lane_id() & ((1 << grouping.lane_bits) - 1)) * piece_vectors) {
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      // A piece that does not exist reads the first vectors, which spares its loads a test.
      const int vector = has_piece(p) ? vector_of(p) : 0;
      x_[p] = in_register(reinterpret_cast<const char*>(product.x.at(0, vector)));
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool has_any() const { return has_piece(0); }

  [[nodiscard]] __device__ __forceinline__ Elements load_x(std::int32_t row) const {
    const std::uint64_t index = static_cast<std::uint32_t>(row);
    const std::uint64_t offset =
        is_packed ? index * grouping_.packed_step : index * (product_.x.row_step * sizeof(T));
    Elements x;
#pragma unroll
    for (int p = 0; p < pieces; ++p) {
      x.at[p] = same_bits<Piece>(
          *reinterpret_cast<const std::conditional_t<is_packed, uint4, T>*>(x_[p] + offset));
    }
    return x;
  }

  /// sums += Σ value·X[column] over a batch. A missing entry adds 0 times a row of X, which takes
  /// fewer instructions than to skip it. Only an Inf or NaN there could show, as a NaN in the sums.
  template <int count, class ValueOf>
  __device__ __forceinline__ void add(Elements& sums, Batch<Entry, count> entries,
                                      const ValueOf& value_of) const {
#pragma unroll
    for (Entry& entry : entries.at) entry.column = entry.exists ? entry.column : 0;
    if (product_.order.originals != nullptr) {
#pragma unroll
      for (Entry& entry : entries.at) entry.column = __ldg(product_.order.originals + entry.column);
    }
    Elements x[count];
#pragma unroll
    for (int i = 0; i < count; ++i) x[i] = load_x(entries.at[i].column);
    if constexpr (count > 1) keep_loads_above();
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const T value = value_of(i);
      for_each_place([&](int p, int k) { sums.at[p].at[k] += value * x[i].at[p].at[k]; });
    }
  }

  [[nodiscard]] static __device__ __forceinline__ bool has_nan(const Elements& sums) {
    bool has = false;
    for_each_place([&](int p, int k) { has |= is_nan(sums.at[p].at[k]); });
    return has;
  }

  /// Y[column] += α·value·X[row]
  __device__ __forceinline__ void scatter(std::int32_t row, std::int32_t column, T value) const {
    const T alpha = product_.alpha.get();
    if (alpha == T{0}) return;
    const Elements x = load_x(row);
    for_each_vector([&](int p, int k, int vector) {
      add_atomically(product_.y.at(column, vector), alpha * (value * x.at[p].at[k]));
    });
  }

  /// Adds the sums of the lanes that are `distance` apart. The whole warp calls it.
  static __device__ __forceinline__ void add_across(Elements& sums, int distance) {
    for_each_place(
        [&](int p, int k) { sums.at[p].at[k] += shuffle_xor(sums.at[p].at[k], distance); });
  }

  __device__ __forceinline__ void write(std::int32_t row, Elements sums) const {
    if (grouping_.is_plain) {
      for_each_place(
          [&](int p, int k) { sums.at[p].at[k] = product_.alpha.value * sums.at[p].at[k]; });
    } else {
      row = product_.order.original(row);
      const T alpha = product_.alpha.get();
      const T beta = product_.atomic ? T{0} : product_.beta.get();
      for_each_vector([&](int p, int k, int vector) {
        sums.at[p].at[k] = scaled_sum(alpha, sums.at[p].at[k], beta, product_.y.at(row, vector));
      });
    }
    T* const y = product_.y.at(static_cast<std::uint32_t>(row), 0);
    if constexpr (is_packed) {
      if (grouping_.packs_y) {
#pragma unroll
        for (int p = 0; p < pieces; ++p) {
          if (p == 0 || has_piece(p))
            *reinterpret_cast<uint4*>(y + vector_of(p)) = same_bits<uint4>(sums.at[p]);
        }
        return;
      }
    }
    for_each_vector([&](int p, int k, int vector) {
      T* const element = y + vector * product_.y.vector_step;
      if (product_.atomic) {
        add_atomically(element, sums.at[p].at[k]);
      } else {
        *element = sums.at[p].at[k];
      }
    });
  }

  __device__ __forceinline__ void leave(RowSlot place, const Elements& sums) const {
    T* const partials =
        product_.partials + product_.place_in_slot(place.slot, place.width, place.row);
    for_each_vector(
        [&](int p, int k, int vector) { Slots<T>::fill(partials + vector, sums.at[p].at[k]); });
  }

 private:
  [[nodiscard]] __device__ __forceinline__ int vector_of(int piece) const {
    return first_ + (piece * piece_vectors << grouping_.lane_bits);
  }
  [[nodiscard]] __device__ __forceinline__ bool has_piece(int piece) const {
    return vector_of(piece) < product_.vectors;
  }

  template <class Visitor>
  static __device__ __forceinline__ void for_each_place(const Visitor& visit) {
#pragma unroll
    for (int i = 0; i < pieces * piece_vectors; ++i) visit(i / piece_vectors, i % piece_vectors);
  }

  /// The same for the places whose vector exists, with its number.
  template <class Visitor>
  __device__ __forceinline__ void for_each_vector(const Visitor& visit) const {
    for_each_place([&](int p, int k) {
      if (p == 0 || has_piece(p)) visit(p, k, vector_of(p) + k);
    });
  }

  const ManyProduct<T>& product_;
  const Grouping& grouping_;
  int first_;
  const char* x_[pieces];  ///< in row 0
};

}  // namespace bitspmv::detail::gpu
