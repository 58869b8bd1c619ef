// Makes P·A·Pᵀ.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "format/arrangement/clusters.hpp"

namespace bitspmv::detail {

/// The source of each of a pattern's entries, and how wide an array of them must be.
struct EntrySources {
  Indices order;  ///< if it is absent, entry i has source i
  bool is_wide;

  BITSPMV_TASK std::int64_t operator[](std::int64_t entry) const {
    return order.data != nullptr ? order[entry] : entry;
  }
};

struct Reordered {
  SortedCsr csr;
  Array<std::int32_t> originals;
  Array<std::int32_t> places;
};

/// The unknowns of a node stay together. None if the clusters' `cohesion` is under
/// `least_cohesion`.
template <class Executor>
std::optional<Reordered> reorder(Executor& executor, const Pattern pattern,
                                 const EntrySources given, std::optional<double> least_cohesion) {
  Graph graph{pattern};
  if (pattern.rows % pattern.node_size != 0) graph.pattern.node_size = 1;
  const int size = graph.pattern.node_size;
  const Clusters clusters = grow_clusters(executor, graph);
  if (least_cohesion && cohesion(executor, graph, clusters) < *least_cohesion) return std::nullopt;
  const Array<std::int32_t> numbers = number_by_clusters(executor, graph, clusters);

  auto all_originals = allocate<std::int32_t>(executor, pattern.rows);
  std::int32_t* const originals = all_originals.data();
  const std::int32_t* const number_of = numbers.data();
  auto all_places =
      tabulate<std::int32_t>(executor, pattern.rows, [=] BITSPMV_TASK(std::int64_t i) {
        const auto row = static_cast<std::int32_t>(i);
        const std::int32_t place = number_of[row / size] * size + row % size;
        originals[place] = row;
        return place;
      });

  const EntryKeys shape(pattern.rows, pattern.cols);
  LooseEntries entries = allocate_entries(executor, shape, pattern.entries, given.is_wide);
  std::uint64_t* const keys = entries.keys.data();
  const IndexWriter sources = entries.sources.writer();
  const std::int32_t* const places = all_places.data();
  for_each_in_lines(executor, pattern.offsets, pattern.rows, pattern.entries,
                    [=] BITSPMV_TASK(std::int64_t entry, std::int64_t row) {
                      keys[entry] = shape.of(places[row], places[pattern.column(entry)]);
                      sources.set(entry, given[entry]);
                    });
  SortedCsr csr = sort_entries(executor, std::move(entries));
  csr.pattern.node_size = size;
  return Reordered{std::move(csr), std::move(all_originals), std::move(all_places)};
}

}  // namespace bitspmv::detail
