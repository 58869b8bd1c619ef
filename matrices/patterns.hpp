// The matrices behind the specs, each with its own values. Sizes are checked by the caller.
#pragma once

#include <cstdint>

#include "bitspmv/csr.hpp"

namespace bitspmv::generators {

struct Stencil {
  int dimensions = 3;
  bool has_corners = false;  ///< all 3^dimensions neighbours, or only those along the axes
  int unknowns = 1;          ///< at each node, all coupled to each other and to the neighbours'
};

/// −1 for each neighbour on a grid of `side` nodes a side, and on the diagonal the number of
/// neighbours that an inner unknown has: symmetric and positive definite.
[[nodiscard]] Csr<double> laplacian(std::int64_t side, const Stencil& stencil);

/// The 7-point Laplacian on the nodes inside the grid's inscribed ball, less random cubic holes.
[[nodiscard]] Csr<double> laplacian_with_holes(std::int64_t side, std::uint64_t seed);

inline constexpr int rmat_edges_per_vertex = 16;

/// Ones at the edges of an R-MAT graph (0.57, 0.19, 0.19, 0.05) with 2^scale vertices. The labels
/// are shuffled, and repeated edges are dropped.
[[nodiscard]] Csr<double> rmat(int scale, std::uint64_t seed);

inline constexpr int wide_rows = 40;

/// Ones at random places in a few long rows, which are between a ninth and a half full.
[[nodiscard]] Csr<double> wide(std::int64_t cols, std::uint64_t seed);

}  // namespace bitspmv::generators
