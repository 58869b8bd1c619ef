// The optional steps of a build, and whether each pays within the expected products.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/planning/cost_model.hpp"
#include "format/recipe.hpp"

namespace bitspmv::detail {

/// Nanoseconds on an H100, or on one core of a Zen 3.
struct StepTime {
  double fixed = 0;
  double per_entry = 0;
};

struct Step {
  StepTime gpu;
  StepTime cpu;
  double peak_bytes;  ///< for each entry of doubles, with the caller's arrays

  /// `gain` is the nanoseconds that it would save each product.
  [[nodiscard]] bool pays(double gain, std::int64_t entries, const Recipe& recipe) const {
    const StepTime& time = recipe.options.device == Device::cuda ? gpu : cpu;
    const auto count = static_cast<double>(entries);
    const double peak = (peak_bytes + 3 * (value_bytes(recipe.type) - 8)) * count;
    // The step may not be what makes a matrix too large to build.
    return peak < 0.75 * recipe.room.memory_bytes &&
           gain * static_cast<double>(recipe.options.expected_products) >
               time.fixed + time.per_entry * count;
  }
};

namespace steps {

inline constexpr Step windows{{300e3, 0.006}, {100e3, 2}, 25};
inline constexpr Step column_cache{{1e6, 0.15}, {0, 10}, 28};
inline constexpr Step mirroring{{1e6, 0.04}, {200e3, 8}, 30};
inline constexpr Step local_tables{{2e6, 0.08}, {200e3, 10}, 32};
inline constexpr Step reordering{{8e6, 0.3}, {1e6, 80}, 48};
inline constexpr Step slabs{{3e6, 0.2}, {1e6, 30}, 48};

}  // namespace steps

inline CostModel cost_model_for(const Pattern& pattern, const ValueForm& form,
                                const Recipe& recipe) {
  const Device device = recipe.options.device;
  return {device,
          recipe.type,
          form,
          pattern.entries,
          std::int64_t{pattern.rows} + pattern.cols,
          device == Device::cpu ? instruction_set() : InstructionSet::plain};
}

/// What a product gains from reading that many fewer bytes. In the cache, that is nothing.
inline double gain_from_bytes(const CostModel& model, double bytes) {
  // Decoding takes back some of it.
  constexpr double kept_share = 0.7;
  return model.is_cached() ? 0 : kept_share * bytes / model.bytes_per_nanosecond();
}

}  // namespace bitspmv::detail
