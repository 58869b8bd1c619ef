#include "format/value_coder.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <optional>
#include <type_traits>

#include "support/parallel.hpp"

namespace bitspmv::detail {
namespace {

constexpr std::int64_t values_per_task = 1 << 18;

// Values are compared as bits, which keeps −0 apart from 0 and lets a NaN equal itself.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
std::uint64_t bits_of(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

/// Whether `test` holds for every piece of `values`. It stops early where one fails.
template <class T, class Test>
bool all_pieces(std::span<const T> values, int threads, const Test& test) {
  std::atomic<bool> holds = true;
  for_each_range(std::ssize(values), values_per_task, threads,
                 [&](std::int64_t first, std::int64_t last) {
                   if (holds && !test(values.subspan(first, last - first))) holds = false;
                 });
  return holds;
}

/// The distinct values if a table can hold them, numbered in an order that no timing affects.
template <class T>
std::optional<SmallBitSet> few_distinct(std::span<const T> values, int threads) {
  SmallBitSet all;
  std::mutex all_mutex;
  const bool are_few = all_pieces(values, threads, [&](std::span<const T> piece) {
    SmallBitSet seen;
    for (const T value : piece) {
      // Padding decodes to one of these and is multiplied by zero, so they must be finite.
      if (!std::isfinite(value) || !seen.add(bits_of(value))) return false;
    }
    const std::scoped_lock lock(all_mutex);
    return std::all_of(seen.members().begin(), seen.members().end(),
                       [&](std::uint64_t bits) { return all.add(bits); });
  });
  if (!are_few) return std::nullopt;
  std::vector<std::uint64_t> members(all.members().begin(), all.members().end());
  std::sort(members.begin(), members.end());
  SmallBitSet sorted;
  for (const std::uint64_t bits : members) sorted.add(bits);
  return sorted;
}

/// Subnormal floats do not count, since a caller's flush-to-zero mode would lose them; nor do NaNs,
/// whose payloads a conversion may change.
template <class T>
bool is_exact_as_float(T value) {
  using Limits = std::numeric_limits<float>;
  const T magnitude = std::abs(value);
  if (magnitude >= Limits::min() && magnitude <= Limits::max()) {
    return static_cast<float>(value) == value;
  }
  return bits_of(magnitude) == 0 || std::isinf(value);
}

}  // namespace

std::size_t SmallBitSet::bucket_of(std::uint64_t bits) const {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  std::size_t bucket = (bits ^ bits >> 32) * golden_ratio >> (64 - bucket_bits);
  while (buckets_[bucket] != 0 && members_[buckets_[bucket] - 1] != bits) {
    bucket = (bucket + 1) % buckets_.size();
  }
  return bucket;
}

bool SmallBitSet::add(std::uint64_t bits) {
  std::uint16_t& bucket = buckets_[bucket_of(bits)];
  if (bucket != 0) return true;
  if (size_ == members_.size()) return false;
  members_[size_++] = bits;
  bucket = static_cast<std::uint16_t>(size_);
  return true;
}

std::uint8_t SmallBitSet::number_of(std::uint64_t bits) const {
  return static_cast<std::uint8_t>(buckets_[bucket_of(bits)] - 1);
}

template <class T>
ValueCoderOf<T>::ValueCoderOf(std::span<const T> values, bool compress, int threads)
    : values_(values) {
  if (!compress || values.empty()) return;
  if (const auto distinct = few_distinct(values, threads)) {
    distinct_ = *distinct;
    storage_ = distinct_.members().size() == 1 ? ValueStorage::uniform : ValueStorage::table;
  } else if (sizeof(T) > sizeof(float) && all_pieces(values, threads, [](std::span<const T> piece) {
               return std::all_of(piece.begin(), piece.end(), is_exact_as_float<T>);
             })) {
    storage_ = ValueStorage::fp32;
  }
}

template <class T>
std::vector<T> ValueCoderOf<T>::table() const {
  std::vector<T> values;
  for (const std::uint64_t bits : distinct_.members()) {
    values.push_back(std::bit_cast<T>(static_cast<BitsOf<T>>(bits)));
  }
  return values;
}

template <class T>
int ValueCoderOf<T>::code_size() const {
  return with_code_type<T>(storage_, [](auto code) { return code_bytes<decltype(code)>; });
}

template <class T>
template <class EntryAt>
void ValueCoderOf<T>::write_codes(void* codes, std::int64_t position, std::int64_t count,
                                  const EntryAt& entry_at) const {
  with_code_type<T>(storage_, [&]<class Code>(Code) {
    if constexpr (!std::is_empty_v<Code>) {
      Code* const out = static_cast<Code*>(codes) + position;
      for (std::int64_t i = 0; i < count; ++i) {
        const std::int64_t entry = entry_at(i);
        if (entry == padding) {
          out[i] = 0;
        } else if constexpr (std::is_same_v<Code, std::uint8_t>) {
          out[i] = distinct_.number_of(bits_of(values_[entry]));
        } else {
          out[i] = static_cast<Code>(values_[entry]);
        }
      }
    }
  });
}

template <class T>
void ValueCoderOf<T>::write(void* codes, std::int64_t position,
                            std::span<const std::int64_t> entries) const {
  write_codes(codes, position, std::ssize(entries), [&](std::int64_t i) { return entries[i]; });
}

template <class T>
void ValueCoderOf<T>::write_run(void* codes, std::int64_t position, std::int64_t first,
                                int count) const {
  write_codes(codes, position, count, [&](std::int64_t i) { return first + i; });
}

template class ValueCoderOf<float>;
template class ValueCoderOf<double>;

}  // namespace bitspmv::detail
