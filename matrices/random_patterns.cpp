#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>
#include <vector>

#include "matrices/assemble.hpp"
#include "matrices/patterns.hpp"
#include "matrices/random.hpp"

namespace bitspmv::generators {
namespace {

struct Edge {
  std::int32_t row = 0;
  std::int32_t column = 0;
};

/// Descends `scale` times into a quadrant, which 16 random bits choose.
Edge draw_edge(std::int64_t edge, int scale, const RandomSequence& random) {
  // The quadrants' cumulative probabilities, in 65,536ths.
  constexpr std::uint64_t top_left = 65536 * 57 / 100;
  constexpr std::uint64_t top = 65536 * 76 / 100;
  constexpr std::uint64_t top_or_left = 65536 * 95 / 100;
  constexpr int words_per_edge = 8;  // enough for 32 levels
  Edge drawn;
  std::uint64_t word = 0;
  for (int level = 0; level < scale; ++level, word >>= 16) {
    if (level % 4 == 0) word = random.bits(edge * words_per_edge + level / 4);
    const std::uint64_t draw = word & 0xffff;
    const int quadrant = static_cast<int>(draw >= top_left) + static_cast<int>(draw >= top) +
                         static_cast<int>(draw >= top_or_left);
    drawn = {2 * drawn.row + (quadrant >> 1), 2 * drawn.column + (quadrant & 1)};
  }
  return drawn;
}

std::vector<std::int32_t> shuffled_labels(std::int64_t count, std::uint64_t seed) {
  const RandomSequence random(seed, RandomSequence::Purpose::labels);
  std::vector<std::int32_t> labels(count);
  std::iota(labels.begin(), labels.end(), 0);
  for (std::int64_t i = count - 1; i > 0; --i) {
    std::swap(labels[i], labels[random.bits(i) % static_cast<std::uint64_t>(i + 1)]);
  }
  return labels;
}

std::int64_t increment(std::int64_t& counter) {
  return std::atomic_ref<std::int64_t>(counter).fetch_add(1, std::memory_order_relaxed);
}

}  // namespace

Csr<double> rmat(int scale, std::uint64_t seed) {
  const std::int64_t vertices = std::int64_t{1} << scale;
  const std::int64_t edges = vertices * rmat_edges_per_vertex;
  const RandomSequence random(seed, RandomSequence::Purpose::pattern);
  const std::vector<std::int32_t> labels = shuffled_labels(vertices, seed);

  std::vector<std::int32_t> sources = zeros<std::int32_t>(edges);
  std::vector<std::int32_t> targets = zeros<std::int32_t>(edges);
  in_parallel(edges, [&](std::int64_t edge) {
    const Edge drawn = draw_edge(edge, scale, random);
    sources[edge] = labels[drawn.row];
    targets[edge] = labels[drawn.column];
  });

  // A counting sort by row. Threads fill a row in any order; sorting it makes the result unique.
  std::vector<std::int64_t> starts = zeros<std::int64_t>(vertices + 1);
  in_parallel(edges, [&](std::int64_t edge) { increment(starts[sources[edge] + 1]); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int64_t> ends = starts;
  std::vector<std::int32_t> columns = zeros<std::int32_t>(edges);
  in_parallel(edges,
              [&](std::int64_t edge) { columns[increment(ends[sources[edge]])] = targets[edge]; });
  in_parallel(vertices, [&](std::int64_t row) {
    const auto first = columns.begin() + starts[row];
    const auto last = columns.begin() + ends[row];
    std::sort(first, last);
    ends[row] = std::unique(first, last) - columns.begin();
  });

  return assemble(vertices, vertices, [&](std::int64_t row, const auto& add) {
    for (std::int64_t i = starts[row]; i < ends[row]; ++i) add(columns[i], 1.0);
  });
}

Csr<double> wide(std::int64_t cols, std::uint64_t seed) {
  const RandomSequence random(seed, RandomSequence::Purpose::pattern);
  return assemble(wide_rows, cols, [&](std::int64_t row, const auto& add) {
    const std::uint64_t threshold = ~std::uint64_t{0} / static_cast<std::uint64_t>(2 + row % 8);
    for (std::int64_t column = 0; column < cols; ++column) {
      if (random.bits(row * cols + column) < threshold) add(column, 1.0);
    }
  });
}

}  // namespace bitspmv::generators
