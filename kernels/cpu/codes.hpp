// Decodes values a pack at a time, with an overload for each codec.
#pragma once

#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

template <class Pack, class T>
Pack decode_pack(UniformCodec<T> /*codec*/, const ValueTable<T>& table, const void* /*codes*/) {
  return Pack::broadcast(table.uniform);
}

template <class Pack, class T>
Pack decode_pack(TableCodec<T> /*codec*/, const ValueTable<T>& table, const std::uint8_t* codes) {
  return Pack::gather(table.values, codes);
}

/// The codes lie in one group.
template <class Pack, class T>
Pack decode_pack(LocalTableCodec<T> /*codec*/, const ValueTable<T>& table,
                 const std::uint8_t* codes) {
  return Pack::gather(table.values + *table.start_of(codes), codes);
}

template <class Pack, class T>
Pack decode_pack(Fp32Codec<T> /*codec*/, const ValueTable<T>& /*table*/, const float* codes) {
  return Pack::load(codes);
}

template <class Pack, class T>
Pack decode_pack(FullCodec<T> /*codec*/, const ValueTable<T>& table, const T* codes) {
  if constexpr (is_complex_number<T>) {
    return Pack::load(codes).conjugated_if(table.conjugates);
  } else {
    return Pack::load(codes);
  }
}

template <class Pack, class Codec>
struct Values {
  const CodeOf<Codec>* codes;
  ValueTable<typename Pack::Element> table;

  /// The 8 values from `position`.
  Pack operator[](std::int64_t position) const {
    return decode_pack<Pack>(Codec{}, table, skip_codes(codes, position));
  }

  /// Prefetches `count` codes, at `prefetch_ahead`'s distance beyond `position`.
  template <int count>
  void prefetch(std::int64_t position) const {
    prefetch_ahead<count * code_bytes<Codec>>(skip_codes(codes, position));
  }
};

}  // namespace bitspmv::detail::cpu
