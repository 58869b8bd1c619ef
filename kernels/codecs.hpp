// The forms in which values are stored, one codec for each. An entry stores a code, and its codec
// turns that back into the very bits that were given.
//
// A codec for vectors of T has:
//
//   Code                  what an entry stores. All bits zero must decode to a finite value
//   reported_as           the public enumerator that a plan shows for it
//   serves                whether it can store values for T; if not, it is never instantiated
//   table_size            the most distinct values that it keeps in a table; 0 if it has none
//   holds(value)          whether encoding is lossless; needed only if no table and Code is not T
//   encode(value, set)    `set` numbers the distinct values, if there is a table
//   decode(table, loaded) `loaded` is the code, or for local tables a `LocalCode`
//
// kernels/cpu/codes.hpp decodes 8 codes at a time.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "bitspmv/plan.hpp"
#include "kernels/bits.hpp"
#include "kernels/complex.hpp"
#include "kernels/type_list.hpp"

namespace bitspmv::detail {

inline constexpr int max_table_values = 256;

/// With local tables, this many consecutive codes are a group. One table can hold any group.
inline constexpr int group_codes = max_table_values;

/// What a codec needs, beside a code, to decode it.
template <class T>
struct ValueTable {
  const T* values;  ///< the distinct values, or the local tables one after another
  T uniform;        ///< the only value, for `UniformCodec`
  const std::uint32_t* group_starts = nullptr;  ///< where each group's table starts in `values`
  const std::uint8_t* first_code = nullptr;     ///< of group 0

  [[nodiscard]] BITSPMV_HOST_DEVICE std::uint64_t position_of(const std::uint8_t* code) const {
    return static_cast<std::uint64_t>(code - first_code);
  }
  [[nodiscard]] BITSPMV_HOST_DEVICE const std::uint32_t* start_of(const std::uint8_t* code) const {
    return group_starts + position_of(code) / group_codes;
  }
};

/// Complex values are always stored in full.
template <class R>
struct ValueTable<Complex<R>> {
  bool conjugates;
};

/// All entries have the same value, and store nothing.
template <class T>
struct UniformCodec {
  struct Code {};
  static constexpr ValueStorage reported_as = ValueStorage::uniform;
  static constexpr bool serves = std::is_floating_point_v<T>;
  static constexpr int table_size = 1;

  template <class Given, class Set>
  static BITSPMV_TASK Code encode(Given /*value*/, const Set* /*set*/) {
    return {};
  }
  static BITSPMV_HOST_DEVICE T decode(const ValueTable<T>& table, Code /*code*/) {
    return table.uniform;
  }
};

/// One byte, which indexes a table of the distinct values.
template <class T>
struct TableCodec {
  using Code = std::uint8_t;
  static constexpr ValueStorage reported_as = ValueStorage::table;
  static constexpr bool serves = std::is_floating_point_v<T>;
  static constexpr int table_size = max_table_values;

  template <class Given, class Set>
  static BITSPMV_TASK Code encode(Given value, const Set* set) {
    return set->index_of(bits_of(value));
  }
  static BITSPMV_HOST_DEVICE T decode(const ValueTable<T>& table, Code code) {
    return table.values[code];
  }
};

/// A code, and where its group's table starts.
struct LocalCode {
  std::uint32_t start;
  std::uint32_t code;
};

/// One byte, which indexes the table of its group. Neighbouring groups share a table while it has
/// room. No value is encoded on its own: src/format/values/local_tables.hpp converts whole arrays.
template <class T>
struct LocalTableCodec : TableCodec<T> {
  static BITSPMV_HOST_DEVICE T decode(const ValueTable<T>& table, LocalCode loaded) {
    return table.values[loaded.start + loaded.code];
  }
};

/// Floats, where the vectors are doubles.
template <class T>
struct Fp32Codec {
  using Code = float;
  static constexpr ValueStorage reported_as = ValueStorage::fp32;
  static constexpr bool serves = std::is_same_v<T, double>;
  static constexpr int table_size = 0;

  /// Subnormal floats do not count, since a caller's flush-to-zero mode would lose them; nor do
  /// NaNs, whose payloads a conversion may change.
  static BITSPMV_TASK bool holds(double value) {
    constexpr int mantissa_bits = 52;
    constexpr int bias = 1023;
    constexpr std::int64_t beyond_float = (1 << (mantissa_bits - 23)) - 1;
    const std::int64_t magnitude = bits_of(value) & std::numeric_limits<std::int64_t>::max();
    const std::int64_t exponent = (magnitude >> mantissa_bits) - bias;
    if (magnitude == 0 || magnitude == 0x7FF0'0000'0000'0000) return true;
    return exponent >= -126 && exponent <= 127 && (magnitude & beyond_float) == 0;
  }
  template <class Given, class Set>
  static BITSPMV_TASK Code encode(Given value, const Set* /*set*/) {
    return static_cast<float>(value);
  }
  static BITSPMV_HOST_DEVICE T decode(const ValueTable<T>& /*table*/, Code code) { return code; }
};

/// The value itself.
template <class T>
struct FullCodec {
  using Code = T;
  static constexpr ValueStorage reported_as = ValueStorage::full;
  static constexpr bool serves = true;
  static constexpr int table_size = 0;

  template <class Given, class Set>
  static BITSPMV_TASK Code encode(Given value, const Set* /*set*/) {
    return value;
  }
  static BITSPMV_HOST_DEVICE T decode([[maybe_unused]] const ValueTable<T>& table, Code code) {
    if constexpr (is_complex_number<T>) {
      return table.conjugates ? conjugate_of(code) : code;
    } else {
      return code;
    }
  }
};

/// The smallest first: a matrix gets the first that holds all its values.
template <class T>
using Codecs =
    TypeList<UniformCodec<T>, TableCodec<T>, LocalTableCodec<T>, Fp32Codec<T>, FullCodec<T>>;

/// An index into `Codecs`.
using CodecId = int;

/// Calls `visit(codec)` with the codec of that index, which must serve T.
template <class T, class Visitor>
constexpr void with_codec(CodecId id, const Visitor& visit) {
  Codecs<T>::with(id, [&]<class Codec>(Codec) {
    if constexpr (Codec::serves) visit(Codec{});
  });
}

template <class Codec>
using CodeOf = typename Codec::Code;

template <class Codec>
inline constexpr int code_bytes = std::is_empty_v<CodeOf<Codec>>
                                      ? 0
                                      : static_cast<int>(sizeof(CodeOf<Codec>));

/// Whether decoding takes a second load, from the table.
template <class Codec>
inline constexpr bool looks_up = Codec::table_size > 1;

template <class Codec>
inline constexpr bool has_local_tables = false;
template <class T>
inline constexpr bool has_local_tables<LocalTableCodec<T>> = true;

/// What `decode` takes.
template <class Codec>
using LoadedCode = std::conditional_t<has_local_tables<Codec>, LocalCode, CodeOf<Codec>>;

/// Smaller codes gain too little from being mirrored, or from node tiles.
inline constexpr int min_large_code_bytes = 4;

template <class Codec>
inline constexpr bool has_large_codes = code_bytes<Codec> >= min_large_code_bytes;

/// `codes + count`, or `codes` unchanged if `Code` is empty, since there is then no array.
template <class Code>
BITSPMV_HOST_DEVICE const Code* skip_codes(const Code* codes, std::int64_t count) {
  return std::is_empty_v<Code> ? codes : codes + count;
}

/// The value that is stored at `position`.
template <class Codec, class T>
BITSPMV_HOST_DEVICE T value_at(const void* codes, const ValueTable<T>& table,
                               std::int64_t position) {
  const CodeOf<Codec>* const code = skip_codes(static_cast<const CodeOf<Codec>*>(codes), position);
  if constexpr (has_local_tables<Codec>) {
    return Codec::decode(table, {*table.start_of(code), *code});
  } else if constexpr (code_bytes<Codec> == 0) {
    return Codec::decode(table, {});
  } else {
    return Codec::decode(table, *code);
  }
}

}  // namespace bitspmv::detail
