// Chooses each panel's kind of block.
#pragma once

#include <vector>

#include "bitspmv/options.hpp"
#include "format/cost_model.hpp"
#include "format/pattern.hpp"

namespace bitspmv::detail {

struct PlannerInput {
  const Pattern& pattern;
  Blocks blocks;
  CostModel model;
  int min_room_to_split;
  int threads;
};

/// A kind for each panel.
[[nodiscard]] std::vector<Blocks> plan_panels(const PlannerInput& input);

/// While it lives, automatic plans made on this thread give panel p the kind
/// `panel_kinds[p % size]`. Tests use it to mix kinds in matrices too small to gain from that.
class ScopedPanelKinds {
 public:
  explicit ScopedPanelKinds(std::vector<Blocks> panel_kinds);
  ScopedPanelKinds(const ScopedPanelKinds&) = delete;
  ScopedPanelKinds& operator=(const ScopedPanelKinds&) = delete;
  ~ScopedPanelKinds();

 private:
  std::vector<Blocks> kinds_;
  const std::vector<Blocks>* outer_;
};

}  // namespace bitspmv::detail
