// The optional steps that a plan has, as both programs report them.
#pragma once

#include <string>
#include <vector>

#include "bitspmv/plan.hpp"

namespace bitspmv::cli {

/// Such as "3x3 node tiles" and "mirrored values".
inline std::vector<std::string> steps_of(const Plan& plan) {
  std::vector<std::string> steps;
  const std::string side = std::to_string(plan.node_size);
  if (plan.is_reordered) steps.emplace_back("reordered");
  if (plan.slabs > 1) steps.push_back(std::to_string(plan.slabs) + " slabs");
  if (plan.node_size > 0) steps.push_back(side + "x" + side + " node tiles");
  if (plan.windowed_blocks > 0) steps.emplace_back("column windows");
  if (plan.mirrored_entries > 0) steps.emplace_back("mirrored values");
  if (plan.has_local_tables) steps.emplace_back("local tables");
  return steps;
}

}  // namespace bitspmv::cli
