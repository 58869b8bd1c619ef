// Runs the builders' tasks on the host's threads. executor.hpp describes the members.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "executor/array.hpp"
#include "executor/indices.hpp"
#include "support/parallel.hpp"

namespace bitspmv::detail {

template <int width>
struct HostTeam {
  template <class T>
  using PerLane = std::array<T, width>;

  template <class Step>
  void each(const Step& step) const {
    for (int lane = 0; lane < width; ++lane) step(lane);
  }
  template <class Step>
  void share(int count, const Step& step) const {
    for (int k = 0; k < count; ++k) step(k);
  }
  template <class Step>
  void once(const Step& step) const {
    step();
  }

  template <class ValueOf>
  std::int32_t min(const ValueOf& value_of) const {
    std::int32_t lowest = std::numeric_limits<std::int32_t>::max();
    each([&](int lane) { lowest = std::min(lowest, value_of(lane)); });
    return lowest;
  }
  template <class ValueOf>
  std::uint64_t bit_or(const ValueOf& value_of) const {
    std::uint64_t bits = 0;
    each([&](int lane) { bits |= value_of(lane); });
    return bits;
  }
  template <class ValueOf>
  std::uint32_t ballot(const ValueOf& value_of) const {
    std::uint32_t bits = 0;
    each([&](int lane) { bits |= std::uint32_t{value_of(lane)} << lane; });
    return bits;
  }

  void set_bit(std::uint8_t* bitmap, int bit) const { bitmap[bit / 8] |= 1U << bit % 8; }
};

class HostExecutor {
 public:
  template <int width>
  using Team = HostTeam<width>;

  static constexpr bool is_host = true;

  explicit HostExecutor(int requested_threads) : threads_(thread_count(requested_threads)) {}

  [[nodiscard]] Memory allocate(std::int64_t count, std::size_t element_bytes) const;
  void fill(void* to, unsigned char byte, std::size_t bytes) const;
  void copy(void* to, const void* from, std::size_t bytes) const;

  template <class Task>
  void for_each(std::int64_t count, const Task& task) const {
    share_out(count, short_tasks_per_piece, task);
  }
  template <class Task>
  void for_each_long(std::int64_t count, const Task& task) const {
    share_out(count, 1, task);
  }
  template <int width, class Task>
  void for_each_team(std::int64_t count, const Task& task, std::int64_t /*lane_bytes*/ = 0) const {
    share_out(count, teams_per_piece, [task](std::int64_t i) { task(Team<width>{}, i); });
  }

  template <class Term>
  [[nodiscard]] std::int64_t sum(std::int64_t count, const Term& term) const {
    std::atomic<std::int64_t> total = 0;
    for_each_piece(count, short_tasks_per_piece, [&](std::int64_t first, std::int64_t last) {
      std::int64_t part = 0;
      for (std::int64_t i = first; i < last; ++i) part += term(i);
      total += part;
    });
    return total;
  }

  static void scan(std::int64_t* numbers, std::int64_t count);
  void sort(Array<std::uint64_t>& keys, Array<std::uint64_t>& spare, std::int64_t count,
            int first_bit, int end_bit, OwnIndices* payload = nullptr) const;

  // NOLINTBEGIN(readability-non-const-parameter): written through the atomic_ref.
  /// Returns what was there before.
  static std::int64_t add(std::int64_t* number, std::int64_t amount) {
    return std::atomic_ref(*number).fetch_add(amount, std::memory_order_relaxed);
  }
  static void lower(std::int64_t* number, std::int64_t to) {
    const std::atomic_ref cell(*number);
    for (std::int64_t now = cell.load(); to < now && !cell.compare_exchange_weak(now, to);) {
    }
  }
  /// Stores `word` if the cell holds `vacant`. Returns what was there before.
  static std::int64_t claim(std::int64_t* cell, std::int64_t vacant, std::int64_t word) {
    std::atomic_ref(*cell).compare_exchange_strong(vacant, word, std::memory_order_relaxed);
    return vacant;
  }
  /// A relaxed load, which may be stale.
  static std::int64_t peek(std::int64_t* cell) {
    return std::atomic_ref(*cell).load(std::memory_order_relaxed);
  }
  // NOLINTEND(readability-non-const-parameter)

 private:
  // The fewest tasks in a piece (what a thread takes at a time) that pay for waking a thread.
  static constexpr std::int64_t short_tasks_per_piece = 1 << 12;
  static constexpr std::int64_t teams_per_piece = 4;
  static constexpr std::int64_t pieces_per_thread = 64;

  template <class Body>
  void for_each_piece(std::int64_t count, std::int64_t least, const Body& body) const {
    for_each_range(count, std::max(least, count / (threads_ * pieces_per_thread)), threads_, body);
  }

  template <class Task>
  void share_out(std::int64_t count, std::int64_t least, const Task& task) const {
    for_each_piece(count, least, [&](std::int64_t first, std::int64_t last) {
      // A copy, so that the compiler knows that no store changes what the task captured.
      const Task own = task;
      for (std::int64_t i = first; i < last; ++i) own(i);
    });
  }

  int threads_;
};

}  // namespace bitspmv::detail
