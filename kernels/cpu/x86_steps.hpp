// What the packs of AVX2 and AVX-512 share.
//
// Gathers use scalar loads. Gather instructions are 10% faster on Sapphire Rapids with cached data,
// but far slower on AMD's cores, and on Intel's with the microcode that mitigates Downfall.
#pragma once

#include "kernels/cpu/target.hpp"

namespace bitspmv::detail::cpu {

/// A template on `Pack`, so that the linker never merges the AVX2 and AVX-512 copies.
template <class Pack>
struct X86Steps {
  /// Two 16-bit indices are read with one load, since load ports limit a gather's speed.
  template <class T, class Index>
  static std::array<const T*, 2> pair_at(const T* base, const Index* indices) {
    if constexpr (sizeof(Index) == 2) {
      std::uint32_t pair = 0;
      std::memcpy(&pair, indices, sizeof pair);
      return {base + (pair & 0xFFFF), base + (pair >> 16)};
    } else {
      return {base + indices[0], base + indices[1]};
    }
  }

  template <class Index>
  static __m256d gather_four(const double* base, const Index* indices) {
    const auto [a, b] = pair_at(base, indices);
    const auto [c, d] = pair_at(base, indices + 2);
    const __m256d low = _mm256_blend_pd(_mm256_set1_pd(*a), _mm256_set1_pd(*b), 0b0010);
    const __m256d high = _mm256_blend_pd(_mm256_set1_pd(*c), _mm256_set1_pd(*d), 0b1000);
    return _mm256_blend_pd(low, high, 0b1100);
  }

  template <int lane, class Index>
  static __m256 gather_two(const float* base, const Index* indices) {
    const auto [a, b] = pair_at(base, indices + lane);
    return _mm256_blend_ps(_mm256_set1_ps(*a), _mm256_set1_ps(*b), 2 << lane);
  }

  template <class Index>
  static __m256 gather_eight(const float* base, const Index* indices) {
    const __m256 low =
        _mm256_blend_ps(gather_two<0>(base, indices), gather_two<2>(base, indices), 0b0000'1100);
    const __m256 high =
        _mm256_blend_ps(gather_two<4>(base, indices), gather_two<6>(base, indices), 0b1100'0000);
    return _mm256_blend_ps(low, high, 0b1111'0000);
  }

  /// {Σa, Σb, Σc, Σd}
  static __m256d sum_each(__m256d a, __m256d b, __m256d c, __m256d d) {
    const __m256d ab = _mm256_unpacklo_pd(a, b) + _mm256_unpackhi_pd(a, b);
    const __m256d cd = _mm256_unpacklo_pd(c, d) + _mm256_unpackhi_pd(c, d);
    return _mm256_blend_pd(ab, cd, 0b1100) + _mm256_permute2f128_pd(ab, cd, 0x21);
  }

  static __m256 sum_each(const Pack (&rows)[pack_lanes]) {
    const __m256 low = _mm256_hadd_ps(_mm256_hadd_ps(rows[0].lanes, rows[1].lanes),
                                      _mm256_hadd_ps(rows[2].lanes, rows[3].lanes));
    const __m256 high = _mm256_hadd_ps(_mm256_hadd_ps(rows[4].lanes, rows[5].lanes),
                                       _mm256_hadd_ps(rows[6].lanes, rows[7].lanes));
    return _mm256_blend_ps(low, high, 0b1111'0000) + _mm256_permute2f128_ps(low, high, 0x21);
  }

  static double zero_unless(bool keeps, double value) {
    const __m128i mask = _mm_cvtsi64_si128(-std::int64_t{keeps});
    return _mm_cvtsd_f64(_mm_and_pd(_mm_set1_pd(value), _mm_castsi128_pd(mask)));
  }
  static float zero_unless(bool keeps, float value) {
    const __m128i mask = _mm_cvtsi32_si128(-int{keeps});
    return _mm_cvtss_f32(_mm_and_ps(_mm_set1_ps(value), _mm_castsi128_ps(mask)));
  }

  static __m256i load_bytes(const void* bytes) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
  }

  static void decode_windows(const ColumnWindows& windows, const std::uint16_t* codes,
                             std::uint32_t* columns) {
    const __m256i bases = load_bytes(windows.bases);
    const __m256i offset_mask = _mm256_set1_epi32(ColumnWindows::width - 1);
#pragma GCC unroll 4
    for (int i = 0; i < segment_entries; i += pack_lanes) {
      const __m256i code =
          _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(codes + i)));
      const __m256i base =
          _mm256_permutevar8x32_epi32(bases, _mm256_srli_epi32(code, ColumnWindows::offset_bits));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(columns + i),
                          _mm256_add_epi32(base, code & offset_mask));
    }
  }

  static bool has_one_code(const std::uint8_t* codes, std::uint32_t bitmap, std::uint8_t code) {
    const __m256i equal =
        _mm256_cmpeq_epi8(load_bytes(codes), _mm256_set1_epi8(static_cast<char>(code)));
    return (bitmap & ~static_cast<std::uint32_t>(_mm256_movemask_epi8(equal))) == 0;
  }
};

}  // namespace bitspmv::detail::cpu
