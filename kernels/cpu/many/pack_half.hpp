// A `Pack` of 4 doubles, for slices of at most 4 vectors, where one of 8 would do twice the work.
// It has only the members that the kernels for several vectors use. AVX-512 uses it too.
#pragma once

#include "kernels/cpu/pack_avx2.hpp"

namespace bitspmv::detail::cpu {

struct HalfPack : X86Steps<HalfPack> {
  using Element = double;

  __m256d lanes;

  static HalfPack of(__m256d lanes) { return {{}, lanes}; }
  static HalfPack broadcast(double value) { return of(_mm256_set1_pd(value)); }
  static HalfPack load(const double* values) { return of(_mm256_loadu_pd(values)); }
  static HalfPack load_first(const double* values, int count) {
    return of(_mm256_maskload_pd(values, first_words(2 * count)));
  }
  void store(double* values) const { _mm256_storeu_pd(values, lanes); }
  void store_first(double* values, int count) const {
    if (count == half_lanes) return store(values);
    if (count == 1) return _mm_store_sd(values, _mm256_castpd256_pd128(lanes));
    _mm_storeu_pd(values, _mm256_castpd256_pd128(lanes));
    if (count == 3) _mm_store_sd(values + 2, _mm256_extractf128_pd(lanes, 1));
  }

  HalfPack operator*(const HalfPack& other) const { return of(lanes * other.lanes); }
  [[nodiscard]] HalfPack add_product(HalfPack a, HalfPack b) const {
    return of(_mm256_fmadd_pd(a.lanes, b.lanes, lanes));
  }

  /// For a bitmap that is the same in every lane.
  class RowEnds {
   public:
    explicit RowEnds(const SegmentBitmap& ends) : ends_(load_bytes(ends.bytes)) {}
    HalfPack restart(HalfPack sums) {
      sums.lanes = select(sums.lanes, _mm256_setzero_pd(), ends_);
      ends_ = _mm256_add_epi32(ends_, ends_);
      return sums;
    }

   private:
    __m256i ends_;
  };
};

}  // namespace bitspmv::detail::cpu
