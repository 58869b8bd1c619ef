// Stored values as plain arrays, whatever their codec.
#pragma once

#include <cstdint>

#include "kernels/many.hpp"

namespace bitspmv::detail::cpu {

template <class T>
class Decoder {
 public:
  /// `codes` are one kind's.
  Decoder(const void* codes, const ManyProduct<T>& product)
      : codes_(codes),
        table_(product.table),
        codec_(product.codec),
        is_needed_(codec_ != Codecs<T>::template index_of<FullCodec<T>>()) {
    if constexpr (is_complex_number<T>) is_needed_ = table_.conjugates;
  }

  /// The values from `first` on, or null if they cannot be used as they are stored.
  [[nodiscard]] const T* in_place(std::int64_t first) const {
    return is_needed_ ? nullptr : static_cast<const T*>(codes_) + first;
  }

  /// The `count` values from `first`: where they are stored if they can be used so, or in `room`.
  const T* values(std::int64_t first, int count, T* room) const {
    if (!is_needed_) return in_place(first);
    copy(first, count, room);
    return room;
  }

  [[gnu::noinline]] void copy(std::int64_t first, int count, T* __restrict into) const {
    with_codec<T>(codec_, [&]<class Codec>(Codec) {
      for (int i = 0; i < count; ++i) into[i] = value_at<Codec>(codes_, table_, first + i);
    });
  }

 private:
  const void* codes_;
  ValueTable<T> table_;
  CodecId codec_;
  bool is_needed_;
};

}  // namespace bitspmv::detail::cpu
