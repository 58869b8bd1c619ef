// The one list of the kinds of block. All other code goes through this list.
//
// A kind is a type with these members. It only declares the last four; each is defined in a header
// that the right compiler, with the right flags, sees through the `all_kinds` header named below.
//
//   Layout        its arrays, as kernels see them. It has `block_count`, `codes`, `joins`,
//                 `for_each_array(visit)` and `for_each_entry(block, visit)`
//   name          for reports
//   reported_as   the public enumerator that a plan shows for it
//   Costs         its sizes, and its times for the planner   src/format/all_kinds.hpp
//   Builder       counts panels, and fills the layout        src/format/all_kinds.hpp
//   CpuKernels                                               kernels/cpu/all_kinds.hpp
//   GpuKernels                                               src/cuda/instances/all_kinds.cuh
#pragma once

#include <tuple>

#include "kernels/band_layout.hpp"
#include "kernels/node_layout.hpp"
#include "kernels/segment_layout.hpp"
#include "kernels/tile_layout.hpp"
#include "kernels/type_list.hpp"

namespace bitspmv::detail {

/// Products run the kinds in this order. The last must suit every panel. The later kind wins a tie
/// in the planner, and is the one `BuildOptions::blocks` forces if two share a `reported_as`.
using Kinds = TypeList<Nodes, Tiles, Bands, Segments>;

/// An index into `Kinds`.
using KindId = int;

template <class Kind>
constexpr KindId id_of(Kind /*kind*/) {
  return Kinds::index_of<Kind>();
}

constexpr Blocks reported_as(KindId id) {
  Blocks blocks{};
  Kinds::with(id, [&]<class Kind>(Kind) { blocks = Kind::reported_as; });
  return blocks;
}

/// The kind that `blocks` forces. It must not be `automatic`.
constexpr KindId forced_kind(Blocks blocks) {
  KindId id = Kinds::size - 1;
  while (id > 0 && reported_as(id) != blocks) --id;
  return id;
}

/// A `Part<Kind, Extra...>` for each kind.
template <template <class...> class Part, class... Extra>
struct PerKind {
  Kinds::Tuple<Part, Extra...> parts{};

  template <class Kind>
  auto& operator[](Kind /*kind*/) {
    return std::get<id_of(Kind{})>(parts);
  }
  template <class Kind>
  const auto& operator[](Kind /*kind*/) const {
    return std::get<id_of(Kind{})>(parts);
  }
};

template <class Kind>
using LayoutOf = typename Kind::Layout;

/// A layout for each kind. One that the matrix does not use has `block_count` 0.
using Layouts = PerKind<LayoutOf>;

}  // namespace bitspmv::detail
