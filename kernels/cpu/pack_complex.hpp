// The `Pack` of complex numbers with AVX2, which processors with AVX-512 use too. Real and
// imaginary parts lie side by side, as in memory. target.hpp has the members.
#pragma once

#include "kernels/cpu/pack_avx2.hpp"

namespace bitspmv::detail::cpu {

/// One register of complex numbers with parts of type R.
template <class R>
struct ComplexRegister;

template <>
struct ComplexRegister<double> {
  using Vector = __m256d;

  template <class Index>
  static Vector gather(const Complex<double>* base, const Index* indices) {
    return _mm256_loadu2_m128d(&base[indices[1]].re, &base[indices[0]].re);
  }
  static Vector broadcast(Complex<double> z) { return _mm256_setr_pd(z.re, z.im, z.re, z.im); }
  static Vector real_parts(Vector z) { return _mm256_movedup_pd(z); }
  static Vector imaginary_parts(Vector z) { return _mm256_permute_pd(z, 0b1111); }
  static Vector swapped(Vector z) { return _mm256_permute_pd(z, 0b0101); }
  /// a·b − c in the real parts, and a·b + c in the imaginary ones.
  static Vector alternate(Vector a, Vector b, Vector c) { return _mm256_fmaddsub_pd(a, b, c); }
};

template <>
struct ComplexRegister<float> {
  using Vector = __m256;

  template <class Index>
  static Vector gather(const Complex<float>* base, const Index* indices) {
    const auto at = [&](int lane) { return std::bit_cast<double>(base[indices[lane]]); };
    return _mm256_castpd_ps(_mm256_setr_pd(at(0), at(1), at(2), at(3)));
  }
  static Vector broadcast(Complex<float> z) {
    return _mm256_castpd_ps(_mm256_set1_pd(std::bit_cast<double>(z)));
  }
  static Vector real_parts(Vector z) { return _mm256_moveldup_ps(z); }
  static Vector imaginary_parts(Vector z) { return _mm256_movehdup_ps(z); }
  static Vector swapped(Vector z) { return _mm256_permute_ps(z, 0b1011'0001); }
  static Vector alternate(Vector a, Vector b, Vector c) { return _mm256_fmaddsub_ps(a, b, c); }
};

template <class R>
struct Avx2Pack<Complex<R>> : X86Steps<Avx2Pack<Complex<R>>> {
  using Element = Complex<R>;
  using Register = ComplexRegister<R>;
  using Vector = typename Register::Vector;
  static constexpr bool expands = false;
  static constexpr bool is_of_avx512 = false;
  static constexpr int width = sizeof(Vector) / sizeof(Element);  ///< lanes in a vector
  static constexpr int count = pack_lanes / width;

  Vector vectors[count];

  template <class VectorOf>
  static Avx2Pack of_vectors(const VectorOf& vector_of) {
    Avx2Pack pack;
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) pack.vectors[i] = vector_of(i);
    return pack;
  }

  /// The lane that each 32-bit word of vector i belongs to.
  static __m256i lanes_of_words(int i) {
    const int first = i * width;
    const auto lane = [&](int word) { return first + word * width / 8; };
    return _mm256_setr_epi32(lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6),
                             lane(7));
  }

  static Avx2Pack broadcast(Element value) {
    return of_vectors([&](int) { return Register::broadcast(value); });
  }
  static Avx2Pack load(const Element* values) {
    return of_vectors([&](int i) {
      Vector vector;
      std::memcpy(&vector, values + i * width, sizeof vector);
      return vector;
    });
  }
  static Avx2Pack blend(const Avx2Pack& a, const Avx2Pack& b, unsigned bits) {
    const __m256i all = _mm256_set1_epi32(static_cast<int>(bits));
    return of_vectors([&](int i) {
      const __m256i to_sign = _mm256_sub_epi32(_mm256_set1_epi32(31), lanes_of_words(i));
      return select(a.vectors[i], b.vectors[i], _mm256_sllv_epi32(all, to_sign));
    });
  }
  static Avx2Pack load_where(const Element* values, unsigned bits) {
    return blend(broadcast(0), load(values), bits);
  }
  template <class Index>
  static Avx2Pack gather(const Element* base, const Index* indices) {
    return of_vectors([&](int i) { return Register::gather(base, indices + i * width); });
  }
  static Avx2Pack load_first(const Element* values, int lanes) {
    return of_vectors([&](int i) {
      const int left = lanes - i * width;
      const auto* const words = reinterpret_cast<const float*>(values + (left > 0 ? i * width : 0));
      return reinterpret_cast<Vector>(_mm256_maskload_ps(words, first_words(left * 8 / width)));
    });
  }
  void store_first(Element* values, int lanes) const { store_some(*this, values, lanes); }
  void store(Element* values) const {
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) {
      const Vector vector = vectors[i];
      std::memcpy(static_cast<void*>(values + i * width), &vector, sizeof vector);
    }
  }

  static Element zero_unless(bool keeps, Element value) {
    using Steps = X86Steps<Avx2Pack>;
    return {Steps::zero_unless(keeps, value.re), Steps::zero_unless(keeps, value.im)};
  }

  [[nodiscard]] Avx2Pack conjugated_if(bool conjugates) const {
    const auto signs =
        reinterpret_cast<__m256i>(Register::broadcast({0, conjugates ? -R{0} : R{0}}));
    return of_vectors([&](int i) {
      return reinterpret_cast<Vector>(reinterpret_cast<__m256i>(vectors[i]) ^ signs);
    });
  }
  Avx2Pack operator*(const Avx2Pack& b) const {
    return of_vectors([&](int i) {
      return Register::alternate(
          Register::real_parts(vectors[i]), b.vectors[i],
          Register::imaginary_parts(vectors[i]) * Register::swapped(b.vectors[i]));
    });
  }
  /// The two subtractions in the real parts leave the old sum's sign as it was.
  [[nodiscard]] Avx2Pack add_product(const Avx2Pack& a, const Avx2Pack& b) const {
    return of_vectors([&](int i) {
      const Vector crossed = Register::alternate(Register::imaginary_parts(a.vectors[i]),
                                                 Register::swapped(b.vectors[i]), vectors[i]);
      return Register::alternate(Register::real_parts(a.vectors[i]), b.vectors[i], crossed);
    });
  }

  class RowEnds {
   public:
    explicit RowEnds(const SegmentBitmap& ends) {
      const __m256i of_lanes = Avx2Pack::load_bytes(ends.bytes);
#pragma GCC unroll 4
      for (int i = 0; i < count; ++i)
        ends_[i] = _mm256_permutevar8x32_epi32(of_lanes, lanes_of_words(i));
    }
    Avx2Pack restart(const Avx2Pack& sums) {
      return of_vectors([&](int i) {
        const Vector next = select(sums.vectors[i], Vector{}, ends_[i]);
        ends_[i] = _mm256_add_epi32(ends_[i], ends_[i]);
        return next;
      });
    }

   private:
    __m256i ends_[count];
  };
};

}  // namespace bitspmv::detail::cpu
