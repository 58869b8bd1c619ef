// What the cost model knew of a finished matrix, so that scripts/fit-model can set it beside a
// time.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace bitspmv::detail {

struct BlockedMatrix;
struct Recipe;

struct SoleKind {
  std::string kind;
  std::string times;  ///< the member of `KindCosts` that applies
  std::map<std::string, double> inputs;
};

/// None unless the matrix is all of one kind, and not rearranged.
[[nodiscard]] std::optional<SoleKind> sole_kind_of(const BlockedMatrix& matrix,
                                                   const Recipe& recipe);

}  // namespace bitspmv::detail
