// What the planner expects, for the programs that report on it.
#pragma once

#include <cstdint>
#include <vector>

#include "bitspmv/csr.hpp"
#include "format/planning/cost_model.hpp"
#include "format/recipe.hpp"

namespace bitspmv::detail {

/// About what `plan().bytes` would be, without building anything.
[[nodiscard]] std::int64_t planned_bytes(const AnyView& view, const Recipe& recipe);

template <class T>
[[nodiscard]] std::int64_t planned_bytes(const Csr<T>& csr, const BuildOptions& options) {
  return planned_bytes(erase_types(csr.view()), Recipe{options, value_type_of<T>});
}

/// The whole matrix as one kind, by the cost model.
struct KindEstimate {
  Blocks kind;
  double bytes = 0;
  double nanoseconds = 0;  ///< with the start
  double start_nanoseconds = 0;
  PanelTimes overlapping{};
  std::int64_t ruled_out_entries = 0;  ///< in panels that the planner never gives this kind
};

/// One for each of the public kinds, with the matrix in the given order and as one slab.
[[nodiscard]] std::vector<KindEstimate> estimate_kinds(const AnyView& view, const Recipe& recipe);

}  // namespace bitspmv::detail
