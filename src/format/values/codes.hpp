// A matrix's stored values, and the reading of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "format/values/value_types.hpp"
#include "kernels/codecs.hpp"

namespace bitspmv::detail {

/// A codec's properties as run-time values, for functions that are not templates on the codec.
struct ValueForm {
  CodecId codec = 0;
  int code_bytes = 0;
  bool looks_up = false;
  ValueStorage reported_as = ValueStorage::full;
};

template <class T, class Codec>
constexpr ValueForm form_of() {
  return {Codecs<T>::template index_of<Codec>(), code_bytes<Codec>, looks_up<Codec>,
          Codec::reported_as};
}

/// It is the same for floats.
inline constexpr ValueForm local_table_form = form_of<double, LocalTableCodec<double>>();

/// The codes of all kinds lie in one array, so that one position names a stored value.
struct Codes {
  ValueType type = ValueType::f64;        ///< of the decoded values, and of the vectors
  ValueType given_type = ValueType::f64;  ///< of the values that were encoded
  ValueForm form{};
  void* data = nullptr;
  std::int64_t count = 0;
  const void* table = nullptr;                  ///< if the codec keeps several distinct values
  double uniform = 0;                           ///< if it keeps one
  const std::uint32_t* group_starts = nullptr;  ///< with local tables

  [[nodiscard]] void* address_of(std::int64_t position) const {
    return static_cast<std::byte*>(data) + position * form.code_bytes;
  }

  template <class T>
  [[nodiscard]] BITSPMV_HOST_DEVICE ValueTable<T> value_table(bool conjugates = false) const {
    if constexpr (is_complex_number<T>) {
      return {conjugates};
    } else {
      return {static_cast<const T*>(table), static_cast<T>(uniform), group_starts,
              static_cast<const std::uint8_t*>(data)};
    }
  }

  /// values[index] ← the value at `position`
  BITSPMV_TASK void decode(std::int64_t position, void* values, std::int64_t index) const {
    with_number_type(type, [&]<class T>(T) {
      with_codec<T>(form.codec, [&]<class Codec>(Codec) {
        static_cast<T*>(values)[index] = value_at<Codec>(data, value_table<T>(), position);
      });
    });
  }
};

}  // namespace bitspmv::detail
