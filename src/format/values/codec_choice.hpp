// Chooses the smallest lossless form for a matrix's values.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "format/values/code_writer.hpp"

namespace bitspmv::detail {

struct ValueCoding {
  CodeWriter writer{};          ///< the caller sets `order`, `rule`, `map` and `codes.data`
  std::vector<double> table{};  ///< the distinct values, if the codec keeps them
  Array<ValueSet> set{};
  bool is_in_given_order = false;  ///< entry i has the caller's value i
  bool stays_symmetric = false;    ///< whatever values an update brings
};

/// Values are tested in stretches that end at 4096·32ᵏ, since most matrices that a codec cannot
/// hold show it in their first values.
inline std::int64_t next_stretch_end(std::int64_t first, std::int64_t count) {
  return std::min(count, first == 0 ? 4096 : first * 32);
}

/// Fills `coding.set` and `coding.table` if a table can hold the real `values`.
template <class Executor>
void try_table(Executor& executor, const ValueArray& values, ValueCoding& coding) {
  std::vector<ValueSet> on_host(1);
  std::ranges::fill(on_host[0].members, ValueSet::vacant);
  Array<ValueSet> filled = upload(executor, on_host);
  ValueSet* const set = filled.data();
  const int bytes = part_bytes(values.type);
  const Indices words{values.data, bytes == 8};
  const auto count = static_cast<std::int64_t>(values.size);
  for (std::int64_t first = 0; first < count; first = next_stretch_end(first, count)) {
    const std::int64_t unfit =
        executor.sum(next_stretch_end(first, count) - first, [=] BITSPMV_TASK(std::int64_t i) {
          const std::int64_t bits = words[first + i];
          if (!suits_a_table(bits, bytes)) return 1;
          set->add<Executor>(bits);
          return 0;
        });
    if (unfit > 0 || read(executor, &set->size) > max_table_values) return;
  }

  // Number the values in the order of their bits, since their buckets depend on thread timing.
  on_host = download(executor, filled);
  ValueSet& found = on_host[0];
  std::vector<int> buckets;
  for (int bucket = 0; bucket < ValueSet::buckets; ++bucket) {
    if (found.members[bucket] != ValueSet::vacant) buckets.push_back(bucket);
  }
  std::ranges::sort(buckets, {}, [&](int bucket) { return found.members[bucket]; });
  for (const int bucket : buckets) {
    const std::int64_t bits = found.members[bucket];
    found.indices[bucket] = static_cast<std::uint8_t>(coding.table.size());
    coding.table.push_back(bytes == 8 ? std::bit_cast<double>(bits)
                                      : std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  }
  executor.copy(set, &found, sizeof(ValueSet));
  coding.set = std::move(filled);
}

template <class Codec, class Given, class Executor>
bool holds_all(Executor& executor, const Given* values, std::int64_t count) {
  for (std::int64_t first = 0; first < count; first = next_stretch_end(first, count)) {
    const auto is_lost = [=] BITSPMV_TASK(std::int64_t i) {
      return !Codec::holds(values[first + i]);
    };
    if (executor.sum(next_stretch_end(first, count) - first, is_lost) > 0) return false;
  }
  return true;
}

/// The first codec that holds all the values, or without `compress` that stores them as given.
/// `distinct` is the size of their table, and 0 if they have none.
template <class T, class Given, class Executor>
ValueForm first_form_for(Executor& executor, const ValueArray& values, int distinct,
                         bool compress) {
  std::optional<ValueForm> form;
  Codecs<T>::for_each([&]<class Codec>(Codec) {
    if (form) return;
    bool fits = Codec::serves;
    if constexpr (Codec::table_size != 0) {
      fits = fits && distinct > 0 && distinct <= Codec::table_size;
    } else if constexpr (Codec::serves && !std::is_same_v<CodeOf<Codec>, Given> &&
                         !std::is_same_v<CodeOf<Codec>, T>) {
      fits = compress && holds_all<Codec>(executor, static_cast<const Given*>(values.data),
                                          static_cast<std::int64_t>(values.size));
    }
    if (fits) form = form_of<T, Codec>();
  });
  return form.value();
}

/// `type` is the vectors'. The values have it too, or are floats for vectors of doubles.
template <class Executor>
ValueCoding choose_coding(Executor& executor, const ValueArray& values, ValueType type,
                          bool compress) {
  ValueCoding coding{.writer = {.codes = {type, values.type}, .values = values.data}};
  compress = compress && values.size > 0;
  if (compress && parts_of(type) == 1) try_table(executor, values, coding);
  coding.writer.set = coding.set.data();
  const auto distinct = static_cast<int>(coding.table.size());
  ValueForm& form = coding.writer.codes.form;
  if (values.type != type) {
    form = first_form_for<double, float>(executor, values, distinct, compress);
    return coding;
  }
  with_number_type(
      type, [&]<class T>(T) { form = first_form_for<T, T>(executor, values, distinct, compress); });
  return coding;
}

}  // namespace bitspmv::detail
