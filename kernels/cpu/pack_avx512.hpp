// The `Pack`s of AVX-512. target.hpp has the members.
#pragma once

#include "kernels/cpu/target.hpp"
#include "kernels/cpu/x86_steps.hpp"

namespace bitspmv::detail::cpu {

/// Each call of `next` gives, for one more step, the mask of the lanes whose row does not end.
class OpenLanes {
 public:
  explicit OpenLanes(const SegmentBitmap& ends)
      : open_(~_mm256_loadu_si256(reinterpret_cast<const __m256i*>(ends.bytes))) {}

 protected:
  __mmask8 next() {
    const __mmask8 open = _mm256_movepi32_mask(open_);
    open_ = _mm256_add_epi32(open_, open_);
    return open;
  }

 private:
  __m256i open_;
};

template <class T>
struct Avx512Pack;

// `maskz` intrinsics with a full mask replace unmasked ones, about which g++ 12 wrongly warns.
template <>
struct Avx512Pack<double> : X86Steps<Avx512Pack<double>> {
  using Element = double;
  static constexpr bool expands = true;
  static constexpr bool is_of_avx512 = true;

  __m512d lanes;

  static Avx512Pack of(__m512d lanes) { return {{}, lanes}; }
  static Avx512Pack of(__m256d low, __m256d high) {
    return of(_mm512_maskz_insertf64x4(0xFF, _mm512_castpd256_pd512(low), high, 1));
  }
  static Avx512Pack broadcast(double value) { return of(_mm512_set1_pd(value)); }
  static Avx512Pack load(const double* values) { return of(_mm512_loadu_pd(values)); }
  static Avx512Pack load(const float* values) {
    return of(_mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(values)));
  }
  static Avx512Pack load_where(const double* values, unsigned bits) {
    return of(_mm512_maskz_loadu_pd(bits, values));
  }
  static Avx512Pack blend(Avx512Pack a, Avx512Pack b, unsigned bits) {
    return of(_mm512_mask_blend_pd(bits, a.lanes, b.lanes));
  }
  template <class Index>
  static Avx512Pack gather(const double* base, const Index* indices) {
    return of(gather_four(base, indices), gather_four(base, indices + 4));
  }
  static Avx512Pack load_first(const double* values, int count) {
    return load_where(values, (1U << count) - 1);
  }
  void store(double* values) const { _mm512_storeu_pd(values, lanes); }
  void store_first(double* values, int count) const {
    _mm512_mask_storeu_pd(values, (1U << count) - 1, lanes);
  }

  Avx512Pack operator*(const Avx512Pack& other) const { return of(lanes * other.lanes); }
  [[nodiscard]] Avx512Pack add_product(Avx512Pack a, Avx512Pack b) const {
    return of(_mm512_fmadd_pd(a.lanes, b.lanes, lanes));
  }

  [[nodiscard]] Avx512Pack add_cells(const double*& values, Avx512Pack x, unsigned bits) const {
    // In place: on Zen 5 a zeroing expansion waits for the last value of its target register.
    const auto packed = _mm512_loadu_pd(values);
    const auto spread = _mm512_mask_expand_pd(packed, bits, packed);
    values += __builtin_popcount(bits);
    return of(_mm512_mask3_fmadd_pd(spread, x.lanes, lanes, bits));
  }
  static Avx512Pack sum_each(const Avx512Pack (&rows)[pack_lanes]) {
    return of(
        X86Steps::sum_each(rows[0].folded(), rows[1].folded(), rows[2].folded(), rows[3].folded()),
        X86Steps::sum_each(rows[4].folded(), rows[5].folded(), rows[6].folded(), rows[7].folded()));
  }

  struct RowEnds : OpenLanes {
    explicit RowEnds(const SegmentBitmap& ends) : OpenLanes(ends) {}
    Avx512Pack restart(Avx512Pack sums) { return of(_mm512_maskz_mov_pd(next(), sums.lanes)); }
  };

 private:
  [[nodiscard]] __m256d folded() const {
    return _mm512_maskz_extractf64x4_pd(0xF, lanes, 0) +
           _mm512_maskz_extractf64x4_pd(0xF, lanes, 1);
  }
};

template <>
struct Avx512Pack<float> : X86Steps<Avx512Pack<float>> {
  using Element = float;
  static constexpr bool expands = true;
  static constexpr bool is_of_avx512 = true;

  __m256 lanes;

  static Avx512Pack of(__m256 lanes) { return {{}, lanes}; }
  static Avx512Pack broadcast(float value) { return of(_mm256_set1_ps(value)); }
  static Avx512Pack load(const float* values) { return of(_mm256_loadu_ps(values)); }
  static Avx512Pack load_where(const float* values, unsigned bits) {
    return of(_mm256_maskz_loadu_ps(bits, values));
  }
  static Avx512Pack blend(Avx512Pack a, Avx512Pack b, unsigned bits) {
    return of(_mm256_mask_blend_ps(bits, a.lanes, b.lanes));
  }
  template <class Index>
  static Avx512Pack gather(const float* base, const Index* indices) {
    return of(gather_eight(base, indices));
  }
  static Avx512Pack load_first(const float* values, int count) {
    return load_where(values, (1U << count) - 1);
  }
  void store(float* values) const { _mm256_storeu_ps(values, lanes); }
  void store_first(float* values, int count) const {
    _mm256_mask_storeu_ps(values, (1U << count) - 1, lanes);
  }

  Avx512Pack operator*(const Avx512Pack& other) const { return of(lanes * other.lanes); }
  [[nodiscard]] Avx512Pack add_product(Avx512Pack a, Avx512Pack b) const {
    return of(_mm256_fmadd_ps(a.lanes, b.lanes, lanes));
  }

  [[nodiscard]] Avx512Pack add_cells(const float*& values, Avx512Pack x, unsigned bits) const {
    const auto packed = _mm256_loadu_ps(values);
    const auto spread = _mm256_mask_expand_ps(packed, bits, packed);
    values += __builtin_popcount(bits);
    return of(_mm256_mask3_fmadd_ps(spread, x.lanes, lanes, bits));
  }
  static Avx512Pack sum_each(const Avx512Pack (&rows)[pack_lanes]) {
    return of(X86Steps::sum_each(rows));
  }

  struct RowEnds : OpenLanes {
    explicit RowEnds(const SegmentBitmap& ends) : OpenLanes(ends) {}
    Avx512Pack restart(Avx512Pack sums) { return of(_mm256_maskz_mov_ps(next(), sums.lanes)); }
  };
};

}  // namespace bitspmv::detail::cpu
