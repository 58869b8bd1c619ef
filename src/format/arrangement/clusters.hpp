// Orders a graph's vertices so that neighbours get near numbers. Clusters of about 32 vertices grow
// from scattered seeds, the graph of the clusters is ordered in the same way, and each cluster's
// vertices are numbered together. Every choice is a minimum, so timing plays no part.
//
// A breadth-first order would serve as well, but a large mesh has thousands of levels, each of
// which would be a launch on a GPU.
#pragma once

#include <cstdint>
#include <utility>

#include "format/input/sorted_csr.hpp"

namespace bitspmv::detail {

/// A square pattern's nodes, which have `node_size` rows each.
struct Graph {
  Pattern pattern;

  [[nodiscard]] BITSPMV_HOST_DEVICE std::int32_t vertices() const {
    return pattern.rows / pattern.node_size;
  }

  /// Calls `visit(neighbour)`. Of a hub's many neighbours it takes a sample.
  template <class Visitor>
  BITSPMV_TASK void for_each_neighbour(std::int64_t vertex, const Visitor& visit) const {
    const int size = pattern.node_size;
    const auto length = [&](std::int64_t row) {
      return pattern.offsets[row + 1] - pattern.offsets[row];
    };
    // The longest, since the row of a held unknown may have its diagonal alone.
    std::int64_t row = vertex * size;
    for (std::int64_t other = row + 1; other < (vertex + 1) * size; ++other) {
      if (length(other) > length(row)) row = other;
    }
    constexpr int most_neighbours = 96;
    const std::int64_t step = size * (1 + length(row) / (size * most_neighbours));
    for (std::int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1];
         entry += step) {
      const std::int32_t neighbour =
          size == 1 ? pattern.column(entry) : pattern.column(entry) / size;
      if (neighbour != vertex) visit(neighbour);
    }
  }
};

inline constexpr int cluster_vertices = 32;

/// A vertex's claim: the round in which a cluster reaches it, and then that cluster's seed.
struct Claim {
  static constexpr int seed_bits = 32;
  static constexpr std::int64_t one_round = std::int64_t{1} << seed_bits;
  static constexpr int rounds = 10;

  /// A few start at once. The others start later if nothing has reached them, so that every
  /// component is covered.
  static BITSPMV_TASK std::int64_t of_own_cluster(std::int64_t vertex) {
    const std::uint64_t hash = hash_of(static_cast<std::int64_t>(hash_of(vertex))) >> 40;
    constexpr int late_rounds = 5;
    const std::uint64_t start =
        hash % cluster_vertices == 0 ? 0 : rounds - hash / cluster_vertices % late_rounds;
    return static_cast<std::int64_t>(start) * one_round + vertex;
  }
};

struct Clusters {
  Array<std::int32_t> of_vertices;
  std::int32_t count;
};

template <class Executor>
Clusters grow_clusters(Executor& executor, const Graph graph) {
  const std::int64_t vertices = graph.vertices();
  const auto all = tabulate<std::int64_t>(
      executor, vertices, [=] BITSPMV_TASK(std::int64_t v) { return Claim::of_own_cluster(v); });
  std::int64_t* const claims = all.data();
  for (int round = 0; round < Claim::rounds; ++round) {
    executor.for_each(vertices, [=] BITSPMV_TASK(std::int64_t v) {
      const std::int64_t claim = Executor::peek(claims + v);
      if (claim >> Claim::seed_bits != round) return;
      graph.for_each_neighbour(
          v, [&](std::int32_t w) { Executor::lower(claims + w, claim + Claim::one_round); });
    });
  }
  const PrefixSums seeds = prefix_sums(executor, vertices, [=] BITSPMV_TASK(std::int64_t v) {
    return claims[v] % Claim::one_round == v;
  });
  const std::int64_t* const seeds_before = seeds.before.data();
  return {tabulate<std::int32_t>(executor, vertices,
                                 [=] BITSPMV_TASK(std::int64_t v) {
                                   return static_cast<std::int32_t>(
                                       seeds_before[claims[v] % Claim::one_round]);
                                 }),
          static_cast<std::int32_t>(seeds.total)};
}

/// The share of the edges that stay within a cluster, apart from those along which it grew. It is
/// about 0.4 to 0.7 in a mesh, and near 0 in a graph that has no geometry to recover.
template <class Executor>
double cohesion(Executor& executor, const Graph graph, const Clusters& clusters) {
  constexpr std::int64_t samples = 4096;
  constexpr int inside_shift = 32;  // both counts in one sum
  const std::int32_t* const cluster_of = clusters.of_vertices.data();
  const std::int64_t counts = executor.sum(samples, [=] BITSPMV_TASK(std::int64_t i) {
    const auto v =
        static_cast<std::int64_t>(hash_of(i) % static_cast<std::uint64_t>(graph.vertices()));
    std::int64_t own = 0;
    graph.for_each_neighbour(v, [&](std::int32_t w) {
      own += 1 + (std::int64_t{cluster_of[w] == cluster_of[v]} << inside_shift);
    });
    return own;
  });
  const double grown = 2.0 * samples * (1 - static_cast<double>(clusters.count) / graph.vertices());
  return (static_cast<double>(counts >> inside_shift) - grown) /
         std::max(static_cast<std::uint32_t>(counts) - grown, 1.0);
}

/// The graph of the clusters. Each vertex gives it one edge at most, which finds most neighbours.
template <class Executor>
SortedCsr contract(Executor& executor, const Graph graph, const Clusters& clusters) {
  const EntryKeys shape(clusters.count, clusters.count);
  LooseEntries edges = allocate_entries(executor, shape, graph.vertices(), false);
  std::uint64_t* const keys = edges.keys.data();
  const IndexWriter sources = edges.sources.writer();
  const std::int32_t* const cluster_of = clusters.of_vertices.data();
  edges.count = executor.sum(graph.vertices(), [=] BITSPMV_TASK(std::int64_t v) {
    std::uint64_t key = shape.no_entry();
    std::uint64_t lowest_hash = ~std::uint64_t{0};
    graph.for_each_neighbour(v, [&](std::int32_t w) {
      const std::uint64_t hash = hash_of(v ^ w);
      if (cluster_of[w] == cluster_of[v] || hash >= lowest_hash) return;
      lowest_hash = hash;
      key = shape.of(cluster_of[v], cluster_of[w]);
    });
    keys[v] = key;
    sources.set(v, v);
    return key != shape.no_entry();
  });
  return sort_entries(executor, std::move(edges));
}

/// Each vertex's new number.
template <class Executor>
Array<std::int32_t> number_by_clusters(Executor& executor, const Graph graph,
                                       const Clusters& clusters) {
  const std::int32_t vertices = graph.vertices();
  Array<std::int32_t> of_clusters;
  // Clusters that have no neighbours left merge no further.
  if (clusters.count > cluster_vertices && clusters.count < vertices - vertices / 4) {
    const SortedCsr coarse = contract(executor, graph, clusters);
    of_clusters =
        number_by_clusters(executor, {coarse.pattern}, grow_clusters(executor, {coarse.pattern}));
  }
  const std::int32_t* const cluster_of = clusters.of_vertices.data();
  const std::int32_t* const rank_of = of_clusters.data();
  const ColumnKeys shape(vertices);
  auto keys = tabulate<std::uint64_t>(executor, vertices, [=] BITSPMV_TASK(std::int64_t v) {
    return shape.of(rank_of != nullptr ? rank_of[cluster_of[v]] : cluster_of[v], v);
  });
  auto spare = allocate<std::uint64_t>(executor, vertices);
  executor.sort(keys, spare, vertices, shape.column_bits, shape.bits(clusters.count));
  const std::uint64_t* const sorted = keys.data();
  auto numbers = allocate<std::int32_t>(executor, vertices);
  std::int32_t* const number_of = numbers.data();
  executor.for_each(vertices, [=] BITSPMV_TASK(std::int64_t i) {
    number_of[shape.column(sorted[i])] = static_cast<std::int32_t>(i);
  });
  return numbers;
}

}  // namespace bitspmv::detail
