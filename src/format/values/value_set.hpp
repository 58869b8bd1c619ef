// The distinct values of a matrix, while they are few enough for a table.
#pragma once

#include <cstdint>

#include "executor/executor.hpp"
#include "kernels/codecs.hpp"

namespace bitspmv::detail {

/// `bits` are those of a float or a double, which has `bytes`.
BITSPMV_TASK inline bool suits_a_table(std::int64_t bits, int bytes) {
  const std::int64_t exponent = bytes == 8 ? 0x7FF0'0000'0000'0000 : 0x7F80'0000;
  // Kernels multiply some of a table's values by zero, so all must be finite.
  if ((bits & exponent) == exponent) return false;
  // A table may hold doubles; under flush-to-zero, converting a subnormal float loses it.
  return bytes == 8 || (bits & exponent) != 0 || (bits & 0x7F'FFFF) == 0;
}

/// A hash set that many tasks fill at once. It holds bits, which keeps −0 apart from 0.
struct ValueSet {
  static constexpr int bucket_bits = 11;
  static constexpr int buckets = 1 << bucket_bits;
  static constexpr std::int64_t vacant = -1;  ///< no finite number has these bits

  std::int64_t members[buckets];
  std::int64_t size;
  std::uint8_t indices[buckets];  ///< of each member in the table

  static BITSPMV_TASK int first_bucket(std::int64_t bits) {
    return static_cast<int>(hash_of(bits) >> (64 - bucket_bits));
  }

  /// Gives up once the set has too many members, as `size` then shows.
  template <class Executor>
  BITSPMV_TASK void add(std::int64_t bits) {
    int bucket = first_bucket(bits);
    for (int probes = 0; probes <= max_table_values; ++probes, bucket = (bucket + 1) % buckets) {
      std::int64_t member = Executor::peek(members + bucket);
      if (member == bits || Executor::peek(&size) > max_table_values) return;
      if (member == vacant) member = Executor::claim(members + bucket, vacant, bits);
      if (member == vacant) Executor::add(&size, 1);
      if (member == vacant || member == bits) return;
    }
  }

  [[nodiscard]] BITSPMV_TASK std::uint8_t index_of(std::int64_t bits) const {
    int bucket = first_bucket(bits);
    while (members[bucket] != bits && members[bucket] != vacant) bucket = (bucket + 1) % buckets;
    return indices[bucket];
  }
};

}  // namespace bitspmv::detail
