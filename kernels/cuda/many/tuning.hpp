// How a warp is spread over several vectors.
//
// Its lanes form groups. A group takes one row of the matrix at a time, and each of its lanes a few
// of the vectors, so that the group reads a row of X in one piece. With 8 vectors of doubles:
//
//   lane       0   1   2   3   4   5   6   7   …  31
//   row        0   0   0   0   1   1   1   1   …  7
//   vectors    0,1 2,3 4,5 6,7 0,1 2,3 4,5 6,7 …  6,7
//
// More vectors than a group holds take several rounds.
#pragma once

#include <cstdint>

#include "kernels/many.hpp"

namespace bitspmv::detail::gpu {

inline constexpr int packed_bytes = 16;

/// Larger CTAs were slower, since each waits for its longest block.
inline constexpr int cta_warp_bits = 2;
inline constexpr int many_cta_threads = warp_lanes << cta_warp_bits;

/// With few blocks a product takes as long as one warp's chain of loads, so all the warps of a CTA
/// share one block. That pays as long as an H100 has room for all of them at once.
inline constexpr std::int64_t max_shared_blocks = 750;

/// How a lane loads its elements of a row of X.
enum class Loads {
  strided,    ///< one by one, at any strides
  one_pack,   ///< 16 bytes at once
  two_packs,  ///< twice that, so that finding an entry costs half as much for each vector
};

constexpr int packs_of(Loads loads) { return static_cast<int>(loads); }

template <class T>
constexpr int lane_vectors(Loads loads) {
  if (loads == Loads::strided) return sizeof(T) == 16 ? 2 : 4;
  return packs_of(loads) * packed_bytes / static_cast<int>(sizeof(T));
}

/// The fastest balance on an H100 between warps and the registers for each one's loads.
struct Occupancy {
  int resident_warps;
  int entries_in_flight;
};

struct WalkTuning {
  Occupancy strided;
  Occupancy one_pack;
  Occupancy two_packs;
  int min_two_pack_bytes;  ///< of a row of X. With fewer, a group would read half cache lines

  [[nodiscard]] constexpr Occupancy with(Loads loads) const {
    if (loads == Loads::strided) return strided;
    return loads == Loads::one_pack ? one_pack : two_packs;
  }
};

struct Grouping {
  Loads loads = Loads::strided;
  int lane_bits = 0;              ///< a group has 2 to this power lanes
  int sharing_bits = 0;           ///< 2 to this power warps take each block
  std::uint32_t packed_step = 0;  ///< the bytes from one row of a packed X to the next
  bool packs_y = false;
  /// Y ← α·A·X, in the stored order and with an α that is known not to be 0.
  bool is_plain = false;
};

template <class T>
bool is_packed(const Vectors<T>& array, int vectors) {
  const std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(array.data) |
                              array.row_step * sizeof(T) | vectors * sizeof(T);
  return array.vector_step == 1 && bits % packed_bytes == 0 &&
         array.row_step * sizeof(T) >> 32 == 0;
}

template <class T>
Grouping grouping_for(const ManyProduct<T>& product, int min_two_pack_bytes) {
  Grouping best{.is_plain = !product.atomic && product.alpha.in_memory == nullptr &&
                            product.beta.is(T{0}) && product.order.originals == nullptr};
  if (!product.scatters && is_packed(product.x, product.vectors)) {
    const int bytes = product.vectors * static_cast<int>(sizeof(T));
    best.loads = bytes >= min_two_pack_bytes && bytes % (2 * packed_bytes) == 0 ? Loads::two_packs
                                                                                : Loads::one_pack;
    best.packed_step = static_cast<std::uint32_t>(product.x.row_step * sizeof(T));
    best.packs_y = !product.atomic && is_packed(product.y, product.vectors);
  }
  // Stored by columns, the neighbours in memory are rows, so each lane takes a row of its own.
  if ((product.scatters ? product.y.vector_step : product.x.vector_step) != 1) return best;
  const int lanes = divide_up(product.vectors, lane_vectors<T>(best.loads));
  // Idle lanes cost as much as busy ones, and each round about as much as one more lane.
  const auto cost = [&](int bits) { return divide_up(lanes, 1 << bits) * ((1 << bits) + 1); };
  for (int bits = 1; 1 << bits <= warp_lanes; ++bits) {
    if (cost(bits) <= cost(best.lane_bits)) best.lane_bits = bits;
  }
  return best;
}

}  // namespace bitspmv::detail::gpu
