// The `Pack` for any processor. target.hpp has the members.
#pragma once

#include "kernels/cpu/store_some.hpp"
#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

/// The compiler's vector extension, which becomes SSE2, NEON or scalar code.
template <class T>
struct VectorOf16Bytes {
  using Type [[gnu::vector_size(16)]] = T;
};

template <class T>
struct PlainPack {
  using Element = T;
  static constexpr bool expands = false;
  static constexpr bool is_of_avx512 = false;

  using Part = decltype(real_part_of(T{}));
  using Vector = typename VectorOf16Bytes<Part>::Type;
  /// Masks are made of 32-bit words, since SSE2 compares nothing wider.
  using Words = VectorOf16Bytes<std::int32_t>::Type;
  static constexpr int width = 16 / sizeof(T);  ///< lanes in a vector
  static constexpr int count = pack_lanes / width;

  Vector vectors[count];

  template <class PartOf>
  static Vector of_parts(const PartOf& part_of) {
    if constexpr (sizeof(Part) == 8) {
      return Vector{part_of(0), part_of(1)};
    } else {
      return Vector{part_of(0), part_of(1), part_of(2), part_of(3)};
    }
  }

  template <class VectorOf>
  static PlainPack of_vectors(const VectorOf& vector_of) {
    return [&]<int... i>(std::integer_sequence<int, i...>) { return PlainPack{{vector_of(i)...}}; }
    (std::make_integer_sequence<int, count>{});
  }

  template <class ValueOf>
  static PlainPack of_lanes(const ValueOf& value_of) {
    return of_vectors([&](int i) {
      return of_parts([&](int k) -> Part {
        if constexpr (is_complex_number<T>) {
          const T value = value_of(i * width + k / 2);
          return k % 2 == 0 ? value.re : value.im;
        } else {
          return value_of(i * width + k);
        }
      });
    });
  }

  /// For vector i: `word_of(lane)`, repeated in every 32-bit word that the lane covers.
  template <class WordOf>
  static Words words_of(int i, const WordOf& word_of) {
    const auto at = [&](int k) {
      return static_cast<std::int32_t>(word_of(i * width + k * width / 4));
    };
    return Words{at(0), at(1), at(2), at(3)};
  }

  static Vector masked(Vector vector, Words mask) {
    return std::bit_cast<Vector>(std::bit_cast<Words>(vector) & mask);
  }

  static Vector conjugated(Vector vector) {
    return vector * of_parts([](int k) -> Part { return k % 2 == 0 ? 1 : -1; });
  }

  static Vector product(Vector a, Vector b) {
    if constexpr (is_complex_number<T>) {
      const Vector re = of_parts([&](int k) { return a[k & ~1]; });
      const Vector im = of_parts([&](int k) { return a[k | 1]; });
      return re * b - conjugated(im * of_parts([&](int k) { return b[k ^ 1]; }));
    } else {
      return a * b;
    }
  }

  static T zero_unless(bool keeps, T value) {
    if constexpr (is_complex_number<T>) {
      return {PlainPack<Part>::zero_unless(keeps, value.re),
              PlainPack<Part>::zero_unless(keeps, value.im)};
    } else {
      using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
      return std::bit_cast<T>(std::bit_cast<Bits>(value) & -Bits{keeps});
    }
  }

  static PlainPack broadcast(T value) {
    return of_lanes([&](int) { return value; });
  }
  template <class Stored>
  static PlainPack load(const Stored* values) {
    return of_lanes([&](int lane) { return values[lane]; });
  }
  static PlainPack load_where(const T* values, unsigned bits) {
    return blend(broadcast(0), load(values), bits);
  }
  static PlainPack blend(const PlainPack& a, const PlainPack& b, unsigned bits) {
    return of_vectors([&](int i) {
      const Words own = words_of(i, [](int lane) { return 1 << lane; });
      const Words takes_b = (own & static_cast<std::int32_t>(bits)) == own;
      return std::bit_cast<Vector>((std::bit_cast<Words>(a.vectors[i]) & ~takes_b) |
                                   (std::bit_cast<Words>(b.vectors[i]) & takes_b));
    });
  }
  static void decode_windows(const ColumnWindows& windows, const std::uint16_t* codes,
                             std::uint32_t* __restrict columns) {
    for (int i = 0; i < segment_entries; ++i) columns[i] = windows.column_of(codes[i]);
  }
  template <class Index>
  static PlainPack gather(const T* base, const Index* indices) {
    return of_lanes([&](int lane) { return base[indices[lane]]; });
  }
  static PlainPack load_first(const T* values, int lanes) {
    if (lanes == pack_lanes) return load(values);
    return of_lanes([&](int lane) { return values[lane < lanes ? lane : 0]; });
  }
  void store_first(T* values, int lanes) const { store_some(*this, values, lanes); }
  void store(T* values) const {
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) {
      const Vector vector = vectors[i];
      std::memcpy(static_cast<void*>(values + i * width), &vector, sizeof vector);
    }
  }

  [[nodiscard]] PlainPack conjugated_if(bool conjugates) const {
    return conjugates ? of_vectors([&](int i) { return conjugated(vectors[i]); }) : *this;
  }
  PlainPack operator*(const PlainPack& other) const {
    return of_vectors([&](int i) { return product(vectors[i], other.vectors[i]); });
  }
  [[nodiscard]] PlainPack add_product(const PlainPack& a, const PlainPack& b) const {
    return of_vectors([&](int i) { return vectors[i] + product(a.vectors[i], b.vectors[i]); });
  }

  class RowEnds {
   public:
    explicit RowEnds(const SegmentBitmap& ends) {
#pragma GCC unroll 8
      for (int i = 0; i < count; ++i)
        ends_[i] = words_of(i, [&](int lane) { return ends_of_lane(ends, lane); });
    }
    PlainPack restart(const PlainPack& sums) {
      using Bits = VectorOf16Bytes<std::uint32_t>::Type;
      return of_vectors([&](int i) {
        const Vector next = masked(sums.vectors[i], ends_[i] >= 0);
        ends_[i] = std::bit_cast<Words>(std::bit_cast<Bits>(ends_[i]) << 1);
        return next;
      });
    }

   private:
    Words ends_[count];
  };
};

}  // namespace bitspmv::detail::cpu
