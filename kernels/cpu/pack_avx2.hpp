// The `Pack`s of AVX2. target.hpp has the members.
#pragma once

#include "kernels/cpu/store_some.hpp"
#include "kernels/cpu/target.hpp"
#include "kernels/cpu/x86_steps.hpp"

namespace bitspmv::detail::cpu {

/// Permutations that emulate an expanding load, which AVX2 lacks. `[bits][w]` is the 32-bit word of
/// the packed values that goes to word w. Its sign bit is set if w's cell is occupied.
template <class Word, int cells>
inline constexpr auto expansions = [] {
  constexpr int words = pack_lanes / cells;
  std::array<std::array<Word, pack_lanes>, 1 << cells> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (int word = 0; word < pack_lanes; ++word) {
      const int cell = word / words;
      const int packed = std::popcount(bits & ((1U << cell) - 1)) * words + word % words;
      table[bits][word] = (bits >> cell & 1U) != 0 ? packed - 128 : 0;
    }
  }
  return table;
}();

// For each lane, `if_set` where the mask's sign bit is set. Inline assembly, because g++ 12 adds a
// needless comparison to the blendv intrinsic.
[[gnu::always_inline]] inline __m256d select(__m256d if_clear, __m256d if_set, __m256i mask) {
  __m256d chosen;
  asm("vblendvpd %3, %2, %1, %0" : "=x"(chosen) : "x"(if_clear), "x"(if_set), "x"(mask));
  return chosen;
}
[[gnu::always_inline]] inline __m256 select(__m256 if_clear, __m256 if_set, __m256i mask) {
  __m256 chosen;
  asm("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(if_clear), "x"(if_set), "x"(mask));
  return chosen;
}

/// The mask of the first `count` 32-bit words. Any count will do.
[[gnu::always_inline]] inline __m256i first_words(int count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

template <class T>
struct Avx2Pack;

template <>
struct Avx2Pack<double> : X86Steps<Avx2Pack<double>> {
  using Element = double;
  static constexpr bool expands = true;
  static constexpr bool is_of_avx512 = false;

  __m256d low;
  __m256d high;

  static Avx2Pack of(__m256d low, __m256d high) { return {{}, low, high}; }
  static Avx2Pack broadcast(double value) {
    return of(_mm256_set1_pd(value), _mm256_set1_pd(value));
  }
  static Avx2Pack load(const double* values) {
    return of(_mm256_loadu_pd(values), _mm256_loadu_pd(values + 4));
  }
  static Avx2Pack load(const float* values) {
    return of(_mm256_cvtps_pd(_mm_loadu_ps(values)), _mm256_cvtps_pd(_mm_loadu_ps(values + 4)));
  }
  static Avx2Pack load_where(const double* values, std::uint64_t bits) {
    const __m256d zero = _mm256_setzero_pd();
    return of(select(zero, _mm256_loadu_pd(values), expansion(bits & 15)),
              select(zero, _mm256_loadu_pd(values + 4), expansion(bits >> 4)));
  }
  static Avx2Pack blend(Avx2Pack a, Avx2Pack b, std::uint64_t bits) {
    return of(select(a.low, b.low, expansion(bits & 15)),
              select(a.high, b.high, expansion(bits >> 4)));
  }
  template <class Index>
  static Avx2Pack gather(const double* base, const Index* indices) {
    return of(gather_four(base, indices), gather_four(base, indices + 4));
  }
  static Avx2Pack load_first(const double* values, int count) {
    return of(_mm256_maskload_pd(values, first_words(2 * count)),
              _mm256_maskload_pd(values + (count > 4 ? 4 : 0), first_words(2 * count - 8)));
  }
  void store(double* values) const {
    _mm256_storeu_pd(values, low);
    _mm256_storeu_pd(values + 4, high);
  }
  void store_first(double* values, int count) const { store_some(*this, values, count); }

  Avx2Pack operator*(const Avx2Pack& other) const { return of(low * other.low, high * other.high); }
  [[nodiscard]] Avx2Pack add_product(Avx2Pack a, Avx2Pack b) const {
    return of(_mm256_fmadd_pd(a.low, b.low, low), _mm256_fmadd_pd(a.high, b.high, high));
  }

  /// A row's two halves go into `low`, so that the sums of a whole tile fit the registers.
  [[nodiscard]] Avx2Pack add_cells(const double*& values, Avx2Pack x, std::uint64_t bits) const {
    const __m256d left = add_four(low, values, x.low, bits & 15);
    return of(add_four(left, values, x.high, bits >> 4), high);
  }
  static Avx2Pack sum_each(const Avx2Pack (&rows)[pack_lanes]) {
    return of(X86Steps::sum_each(rows[0].low, rows[1].low, rows[2].low, rows[3].low),
              X86Steps::sum_each(rows[4].low, rows[5].low, rows[6].low, rows[7].low));
  }

  class RowEnds {
   public:
    explicit RowEnds(const SegmentBitmap& ends)
        : low_(widened(ends.bytes)), high_(widened(ends.bytes + 16)) {}
    Avx2Pack restart(Avx2Pack sums) {
      return of(restart(sums.low, low_), restart(sums.high, high_));
    }

   private:
    static __m256i widened(const void* words) {
      return _mm256_slli_epi64(
          _mm256_cvtepu32_epi64(_mm_loadu_si128(static_cast<const __m128i*>(words))), 32);
    }
    static __m256d restart(__m256d sums, __m256i& ends) {
      sums = select(sums, _mm256_setzero_pd(), ends);
      ends = _mm256_add_epi64(ends, ends);
      return sums;
    }

    __m256i low_;
    __m256i high_;
  };

 private:
  static __m256i expansion(std::uint64_t bits) {
    return load_bytes(&expansions<std::int32_t, 4>[bits]);
  }

  static __m256d add_four(__m256d sums, const double*& values, __m256d x, std::uint64_t bits) {
    const __m256i words = expansion(bits);
    const __m256 spread =
        _mm256_permutevar8x32_ps(_mm256_castpd_ps(_mm256_loadu_pd(values)), words);
    values += __builtin_popcountll(bits);
    return select(sums, _mm256_fmadd_pd(_mm256_castps_pd(spread), x, sums), words);
  }
};

template <>
struct Avx2Pack<float> : X86Steps<Avx2Pack<float>> {
  using Element = float;
  static constexpr bool expands = true;
  static constexpr bool is_of_avx512 = false;

  __m256 lanes;

  static Avx2Pack of(__m256 lanes) { return {{}, lanes}; }
  static Avx2Pack broadcast(float value) { return of(_mm256_set1_ps(value)); }
  static Avx2Pack load(const float* values) { return of(_mm256_loadu_ps(values)); }
  static Avx2Pack load_where(const float* values, std::uint64_t bits) {
    return of(select(_mm256_setzero_ps(), _mm256_loadu_ps(values), expansion(bits)));
  }
  static Avx2Pack blend(Avx2Pack a, Avx2Pack b, std::uint64_t bits) {
    return of(select(a.lanes, b.lanes, expansion(bits)));
  }
  template <class Index>
  static Avx2Pack gather(const float* base, const Index* indices) {
    return of(gather_eight(base, indices));
  }
  static Avx2Pack load_first(const float* values, int count) {
    return of(_mm256_maskload_ps(values, first_words(count)));
  }
  void store(float* values) const { _mm256_storeu_ps(values, lanes); }
  void store_first(float* values, int count) const { store_some(*this, values, count); }

  Avx2Pack operator*(const Avx2Pack& other) const { return of(lanes * other.lanes); }
  [[nodiscard]] Avx2Pack add_product(Avx2Pack a, Avx2Pack b) const {
    return of(_mm256_fmadd_ps(a.lanes, b.lanes, lanes));
  }

  [[nodiscard]] Avx2Pack add_cells(const float*& values, Avx2Pack x, std::uint64_t bits) const {
    const __m256i words = expansion(bits);
    const __m256 spread = _mm256_permutevar8x32_ps(_mm256_loadu_ps(values), words);
    values += __builtin_popcountll(bits);
    return of(select(lanes, _mm256_fmadd_ps(spread, x.lanes, lanes), words));
  }
  static Avx2Pack sum_each(const Avx2Pack (&rows)[pack_lanes]) {
    return of(X86Steps::sum_each(rows));
  }

  class RowEnds {
   public:
    explicit RowEnds(const SegmentBitmap& ends) : ends_(load_bytes(ends.bytes)) {}
    Avx2Pack restart(Avx2Pack sums) {
      sums.lanes = select(sums.lanes, _mm256_setzero_ps(), ends_);
      ends_ = _mm256_add_epi32(ends_, ends_);
      return sums;
    }

   private:
    __m256i ends_;
  };

 private:
  /// The table holds bytes, widened here: as 32-bit words it would fill a quarter of L1.
  static __m256i expansion(std::uint64_t bits) {
    return _mm256_cvtepi8_epi32(_mm_loadu_si64(&expansions<std::int8_t, 8>[bits]));
  }
};

}  // namespace bitspmv::detail::cpu
