// Stores entries' values as codes. Block builders pass entry indices, and never see a value's type.
#pragma once

#include <cstdint>
#include <type_traits>

#include "format/input/sources.hpp"
#include "format/values/codes.hpp"
#include "format/values/value_set.hpp"

namespace bitspmv::detail {

struct CodeWriter {
  Codes codes{};
  const void* values = nullptr;  ///< of `codes.given_type`
  bool copies_codes = false;     ///< `values` are another plan's codes instead, in the same form
  const ValueSet* set = nullptr;
  Indices order{};  ///< each entry's source; if it is absent, entry i has source i
  SourceRule rule{};
  IndexWriter map{};  ///< in an updatable matrix: each code's source + 1, and 0 for padding

  /// Calls `body(write)`, where `write(position, entry)` stores an entry's value at a position.
  /// Doubles that are copied in order get a loop of their own, which on the host is several times
  /// as fast.
  template <class Body>
  BITSPMV_TASK void with_write(const Body& body) const {
    constexpr CodecId full = Codecs<double>::index_of<FullCodec<double>>();
    if (codes.form.codec == full && codes.type == ValueType::f64 && order.data == nullptr &&
        map.data == nullptr) {
      body([to = static_cast<double*>(codes.data), from = static_cast<const double*>(values)](
               std::int64_t position, std::int64_t entry) { to[position] = from[entry]; });
    } else {
      body([this](std::int64_t position, std::int64_t entry) { write(position, entry); });
    }
  }

  /// Stores a code that belongs to no entry. It is zero, which decodes to a finite value.
  BITSPMV_TASK void pad(std::int64_t position) const {
    if (map.data != nullptr) map.set(position, 0);
    store(position, []<class T, class Codec>(T, Codec) { return CodeOf<Codec>{}; });
  }

  /// 32 bits that are the same for entries with the same value, and seldom otherwise.
  [[nodiscard]] BITSPMV_TASK std::uint32_t fingerprint(std::int64_t entry) const {
    const std::int64_t source = order.data != nullptr ? order[entry] : entry;
    const int words = (copies_codes ? codes.form.code_bytes : value_bytes(codes.given_type)) / 4;
    const NarrowIndex* const word =
        static_cast<const NarrowIndex*>(values) + rule.index_of(source) * words;
    std::uint64_t hash = rule.is_conjugated(source) ? 1 : 0;
    for (int i = 0; i < words; ++i) hash = hash_of(static_cast<std::int64_t>(hash + word[i]));
    return static_cast<std::uint32_t>(hash >> 32);
  }

 private:
  BITSPMV_TASK void write(std::int64_t position, std::int64_t entry) const {
    const std::int64_t source = order.data != nullptr ? order[entry] : entry;
    const std::int64_t index = rule.index_of(source);
    if (map.data != nullptr) map.set(position, source + 1);
    store(position, [&]<class T, class Codec>(T, Codec) {
      if (copies_codes) return static_cast<const CodeOf<Codec>*>(values)[index];
      if constexpr (std::is_same_v<T, double>) {
        const bool are_floats = codes.given_type == ValueType::f32;
        if (are_floats) return Codec::encode(static_cast<const float*>(values)[index], set);
      }
      const T value = static_cast<const T*>(values)[index];
      return Codec::encode(rule.is_conjugated(source) ? conjugate_of(value) : value, set);
    });
  }

  /// Stores `make_code(T{}, codec)`, unless codes take no room.
  template <class MakeCode>
  BITSPMV_TASK void store(std::int64_t position, const MakeCode& make_code) const {
    with_number_type(codes.type, [&]<class T>(T) {
      with_codec<T>(codes.form.codec, [&]<class Codec>(Codec) {
        if constexpr (code_bytes<Codec> != 0) {
          static_cast<CodeOf<Codec>*>(codes.data)[position] = make_code(T{}, Codec{});
        }
      });
    });
  }
};

}  // namespace bitspmv::detail
