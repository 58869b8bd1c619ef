// Which of the given values make up each stored one, and the gathering of them.
#pragma once

#include <cstdint>

#include "executor/executor.hpp"
#include "executor/indices.hpp"
#include "format/values/value_types.hpp"

namespace bitspmv::detail {

/// A source is the index of a given value. With one triangle given it is twice that, plus one for
/// the mirror image.
struct SourceRule {
  bool is_mirrored = false;
  bool conjugates = false;

  [[nodiscard]] BITSPMV_HOST_DEVICE std::int64_t index_of(std::int64_t source) const {
    return is_mirrored ? source >> 1 : source;
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE bool is_conjugated(std::int64_t source) const {
    return conjugates && (source & 1) != 0;
  }
};

struct Sources {
  std::int64_t count = 0;  ///< of the values to be made
  /// map[i]: value i's source, or its run of duplicates; −1 for padding. If null, map[i] = i.
  Indices map{};
  const std::int64_t* run_starts = nullptr;  ///< into `runs`; only with duplicates
  Indices runs{};                            ///< each run's sources, in input order
  SourceRule rule{};
};

/// The given values with indices in [first, last). Gathering from consecutive windows, in order,
/// gives the same bits as gathering from the whole array.
struct ValueWindow {
  const void* values;  ///< points to the value with index `first`
  ValueType type;
  std::int64_t first;
  std::int64_t last;

  [[nodiscard]] BITSPMV_HOST_DEVICE bool has(std::int64_t index) const {
    return index >= first && index < last;
  }
};

template <class Part, int parts>
struct Parts {
  Part at[parts];
};

/// Aligned as a whole, so that it takes one store.
template <class Part, int parts>
struct alignas(sizeof(Part) * parts) StoredParts : Parts<Part, parts> {};

template <class Part, int parts>
BITSPMV_TASK Parts<Part, parts> load_source(const ValueWindow& window, SourceRule rule,
                                            std::int64_t source) {
  auto value =
      static_cast<const Parts<Part, parts>*>(window.values)[rule.index_of(source) - window.first];
  if (parts == 2 && rule.is_conjugated(source)) value.at[parts - 1] = -value.at[parts - 1];
  return value;
}

struct Move {
  std::int64_t position = 0;
  std::int64_t entry = -1;  ///< or none
};

/// out[position] ← the given value with index `entry`, if the window has it.
template <class Part, int parts>
struct ValueCopier {
  ValueWindow window;
  StoredParts<Part, parts>* out;

  BITSPMV_TASK void operator()(std::int64_t position, std::int64_t entry) const {
    if (window.has(entry)) out[position] = {load_source<Part, parts>(window, {}, entry)};
  }

  /// The same for each `Move` that `move_of(i)` gives, with all the loads in flight together.
  template <int count, class MoveOf>
  BITSPMV_TASK void several(const MoveOf& move_of) const {
    Move moves[count];
    Parts<Part, parts> values[count] = {};
    for (int i = 0; i < count; ++i) {
      moves[i] = move_of(i);
      if (window.has(moves[i].entry))
        values[i] = load_source<Part, parts>(window, {}, moves[i].entry);
    }
    for (int i = 0; i < count; ++i) {
      if (window.has(moves[i].entry)) out[moves[i].position] = {values[i]};
    }
  }
};

/// out[i] ← values[map[i]], without duplicates. A lane overlaps 4 of these dependent loads.
template <class Part, int parts, class Executor>
void copy_sources(Executor& executor, Sources sources, ValueWindow window, void* out) {
  constexpr int batch = 4;
  auto* const values = static_cast<StoredParts<Part, parts>*>(out);
  executor.template for_each_team<warp_lanes>(
      divide_up<std::int64_t>(sources.count, batch * warp_lanes),
      [=] BITSPMV_TASK(TeamOf<Executor, warp_lanes> team, std::int64_t group) {
        team.each([&](int lane) {
          const std::int64_t first = group * batch * warp_lanes + lane;
          std::int64_t source[batch];
          Parts<Part, parts> value[batch] = {};
          for (int i = 0; i < batch; ++i) {
            const std::int64_t position = first + i * warp_lanes;
            source[i] = position < sources.count ? sources.map[position] : -1;
          }
          const auto is_here = [&](int i) { return window.has(sources.rule.index_of(source[i])); };
          for (int i = 0; i < batch; ++i) {
            if (is_here(i)) value[i] = load_source<Part, parts>(window, sources.rule, source[i]);
          }
          for (int i = 0; i < batch; ++i) {
            if (is_here(i)) values[first + i * warp_lanes] = {value[i]};
          }
        });
      });
}

template <class Given, class Part, int parts, class Executor>
void sum_sources(Executor& executor, Sources sources, ValueWindow window, void* out) {
  auto* const values = static_cast<StoredParts<Part, parts>*>(out);
  executor.for_each(sources.count, [=] BITSPMV_TASK(std::int64_t position) {
    const std::int64_t run = sources.map.data != nullptr ? sources.map[position] : position;
    if (run < 0) return;
    const std::int64_t first = sources.run_starts[run];
    const std::int64_t last = sources.run_starts[run + 1];
    StoredParts<Part, parts> sum{};
    bool has_terms = false;
    for (std::int64_t k = first; k < last; ++k) {
      const std::int64_t source = sources.runs[k];
      if (!window.has(sources.rule.index_of(source))) continue;
      const auto term = load_source<Given, parts>(window, sources.rule, source);
      if (!has_terms && k > first) sum = values[position];
      // The first term is not added to zero, which would lose the sign of −0.
      for (int p = 0; p < parts; ++p) sum.at[p] = k == first ? term.at[p] : sum.at[p] + term.at[p];
      has_terms = true;
    }
    if (has_terms) values[position] = sum;
  });
}

/// Fills `out` from `sources`: sums of type `sum_type` if there are duplicates, or else copies.
template <class Executor>
void gather_values(Executor& executor, const Sources& sources, const ValueWindow& window,
                   ValueType sum_type, void* out) {
  const bool is_single = part_bytes(window.type) == 4;
  const bool is_real = parts_of(window.type) == 1;
  auto* gather =
      is_single
          ? (is_real ? &copy_sources<float, 1, Executor> : &copy_sources<float, 2, Executor>)
          : (is_real ? &copy_sources<double, 1, Executor> : &copy_sources<double, 2, Executor>);
  if (sources.run_starts != nullptr) {
    if (sum_type != window.type) {
      gather = &sum_sources<float, double, 1, Executor>;
    } else if (is_single) {
      gather = is_real ? &sum_sources<float, float, 1, Executor>
                       : &sum_sources<float, float, 2, Executor>;
    } else {
      gather = is_real ? &sum_sources<double, double, 1, Executor>
                       : &sum_sources<double, double, 2, Executor>;
    }
  }
  gather(executor, sources, window, out);
}

}  // namespace bitspmv::detail
