#include <cstdlib>
#include <numeric>
#include <vector>

#include "matrices/assemble.hpp"
#include "matrices/patterns.hpp"
#include "matrices/random.hpp"

namespace bitspmv::generators {
namespace {

struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;
};

/// Nodes numbered along x first, and the steps that the stencil takes between them.
class Grid {
 public:
  Grid(std::int64_t side, const Stencil& stencil)
      : side_(side), depth_(stencil.dimensions == 3 ? side : 1) {
    for (int code = 0; code < 27; ++code) {
      const Point step{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
      const bool is_corner = std::abs(step.x) + std::abs(step.y) + std::abs(step.z) > 1;
      if ((stencil.has_corners || !is_corner) && (stencil.dimensions == 3 || step.z == 0)) {
        steps_.push_back(step);
      }
    }
  }

  [[nodiscard]] std::int64_t nodes() const { return side_ * side_ * depth_; }
  [[nodiscard]] int stencil_points() const { return static_cast<int>(steps_.size()); }
  [[nodiscard]] Point point(std::int64_t node) const {
    return {node % side_, node / side_ % side_, node / side_ / side_};
  }

  /// Visits the node and its neighbours inside the grid, in ascending order.
  template <class Visit>
  void for_each_neighbour(std::int64_t node, const Visit& visit) const {
    const Point centre = point(node);
    for (const Point& step : steps_) {
      const Point p{centre.x + step.x, centre.y + step.y, centre.z + step.z};
      if (p.x >= 0 && p.x < side_ && p.y >= 0 && p.y < side_ && p.z >= 0 && p.z < depth_) {
        visit((p.z * side_ + p.y) * side_ + p.x);
      }
    }
  }

 private:
  std::int64_t side_;
  std::int64_t depth_;
  std::vector<Point> steps_;
};

constexpr std::int64_t hole_side = 4;
constexpr std::uint64_t cubes_per_hole = 8;

bool is_in_domain(const Point& p, std::int64_t side, const RandomSequence& holes) {
  const auto from_centre_squared = [&](std::int64_t coordinate) {
    const std::int64_t half_steps = 2 * coordinate + 1 - side;
    return half_steps * half_steps;
  };
  const std::int64_t cube = (p.z / hole_side * side + p.y / hole_side) * side + p.x / hole_side;
  return from_centre_squared(p.x) + from_centre_squared(p.y) + from_centre_squared(p.z) <=
             side * side &&
         holes.bits(cube) % cubes_per_hole != 0;
}

}  // namespace

Csr<double> laplacian(std::int64_t side, const Stencil& stencil) {
  const Grid grid(side, stencil);
  const int unknowns = stencil.unknowns;
  const std::int64_t rows = grid.nodes() * unknowns;
  const double diagonal = grid.stencil_points() * unknowns - 1;
  return assemble(rows, rows, [&](std::int64_t row, const auto& add) {
    grid.for_each_neighbour(row / unknowns, [&](std::int64_t node) {
      for (std::int64_t column = node * unknowns; column < (node + 1) * unknowns; ++column) {
        add(column, column == row ? diagonal : -1.0);
      }
    });
  });
}

Csr<double> laplacian_with_holes(std::int64_t side, std::uint64_t seed) {
  const Grid grid(side, {});
  const RandomSequence holes(seed, RandomSequence::Purpose::pattern);
  std::vector<std::int32_t> rows_before = zeros<std::int32_t>(grid.nodes() + 1);
  in_parallel(grid.nodes(), [&](std::int64_t node) {
    rows_before[node + 1] = is_in_domain(grid.point(node), side, holes) ? 1 : 0;
  });
  std::partial_sum(rows_before.begin(), rows_before.end(), rows_before.begin());
  const auto has_row = [&](std::int64_t node) { return rows_before[node + 1] > rows_before[node]; };

  const std::int64_t rows = rows_before.back();
  std::vector<std::int32_t> node_of_row = zeros<std::int32_t>(rows);
  in_parallel(grid.nodes(), [&](std::int64_t node) {
    if (has_row(node)) node_of_row[rows_before[node]] = static_cast<std::int32_t>(node);
  });
  const double diagonal = grid.stencil_points() - 1;
  return assemble(rows, rows, [&](std::int64_t row, const auto& add) {
    grid.for_each_neighbour(node_of_row[row], [&](std::int64_t node) {
      if (has_row(node)) add(rows_before[node], rows_before[node] == row ? diagonal : -1.0);
    });
  });
}

}  // namespace bitspmv::generators
