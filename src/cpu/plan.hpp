// One plan's blocks on the CPU, with their kernels and their division among threads.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "cpu/shares.hpp"
#include "kernels/cpu/kernel_table.hpp"
#include "support/instruction_set.hpp"

namespace bitspmv::detail {

/// A pass over fewer elements than this does not pay for a thread.
inline constexpr std::int64_t min_threaded_elements = 1 << 15;

struct SharedSlab {
  Layouts layouts;
  Shares shares;
};

template <class T>
struct CpuPlan {
  CpuPlan(const BlockedMatrix& matrix, int threads)
      : order(matrix.order),
        codes(matrix.codes),
        kernels(best_kernels(codes.form.codec)),
        scatter_kernels(cpu::scatter_kernels<T>(codes.form.codec)),
        requested_threads(threads) {
    slabs.reserve(matrix.slabs.size());
    for (const Slab& slab : matrix.slabs) {
      slabs.push_back({slab.layouts, Shares(slab.layouts, codes)});
      bytes += slabs.back().shares.bytes();
    }
  }

  /// For a product that goes through the blocks `passes` times.
  [[nodiscard]] int useful_threads(int passes = 1) const {
    // A product with fewer bytes than these does not pay for starting a team.
    constexpr std::int64_t min_team_bytes = 256 << 10;
    constexpr std::int64_t min_bytes_per_thread = 8 << 10;
    const int threads = thread_count(requested_threads);
    return bytes < (min_team_bytes + threads * min_bytes_per_thread) / passes ? 1 : threads;
  }

  [[nodiscard]] const cpu::ManyKernels<T>& kernels_for(const ManyProduct<T>& slice) const {
    if (slice.scatters) return scatter_kernels.many;
    return half_kernels && slice.vectors <= cpu::half_lanes ? *half_kernels : kernels.many;
  }

  std::vector<SharedSlab> slabs;
  std::int64_t bytes = 0;
  Reordering order;
  Codes codes;
  cpu::KernelTable<T> kernels;
  cpu::KernelTable<T> scatter_kernels;
  std::optional<cpu::ManyKernels<T>> half_kernels = best_half_kernels();
  int requested_threads;

 private:
  static cpu::KernelTable<T> best_kernels(CodecId codec) {
#ifdef __x86_64__
    if constexpr (!is_complex_number<T>) {
      if (instruction_set() == InstructionSet::avx512) return cpu::avx512_kernels<T>(codec);
    }
    if (instruction_set() != InstructionSet::plain) return cpu::avx2_kernels<T>(codec);
#endif
    return cpu::plain_kernels<T>(codec);
  }

  static std::optional<cpu::ManyKernels<T>> best_half_kernels() {
#ifdef __x86_64__
    if constexpr (std::is_same_v<T, double>) {
      if (instruction_set() != InstructionSet::plain) return cpu::half_kernels();
    }
#endif
    return std::nullopt;
  }
};

}  // namespace bitspmv::detail
