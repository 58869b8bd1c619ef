// The compiled kernels of one instruction set, for one codec.
#pragma once

#include <cstdint>

#include "kernels/codecs.hpp"
#include "kernels/cpu/cache.hpp"
#include "kernels/kinds.hpp"
#include "kernels/many.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail::cpu {

/// The numbers that a kernel handles at once: entries, rows, or vectors in a round.
inline constexpr int pack_lanes = 8;
inline constexpr int half_lanes = pack_lanes / 2;

template <class T>
struct Operands : FusedProduct<T> {
  const T* packed_x;  ///< the elements of x that the segments' column cache lists
};

/// Multiplies the blocks from `first` up to `last`.
template <class Kind, class T>
using Kernel = void (*)(const LayoutOf<Kind>& layout, std::int64_t first, std::int64_t last,
                        const ValueTable<T>& table, const Operands<T>& product);

/// The same with several vectors. Unless it scatters, X must be stored by rows.
template <class Kind, class T>
using ManyKernel = void (*)(const LayoutOf<Kind>& layout, std::int64_t first, std::int64_t last,
                            const ManyProduct<T>& product);

template <class T>
using ManyKernels = PerKind<ManyKernel, T>;

template <class T>
struct KernelTable {
  PerKind<Kernel, T> single;
  ManyKernels<T> many;
};

template <class Pack, class T = typename Pack::Element>
ManyKernels<T> many_kernels_of_pack() {
  ManyKernels<T> kernels;
  Kinds::for_each([&]<class Kind>(Kind kind) {
    kernels[kind] = Kind::CpuKernels::template multiply_many<Pack>;
  });
  return kernels;
}

template <class Pack, class T = typename Pack::Element>
KernelTable<T> kernels_of_pack(CodecId id) {
  KernelTable<T> table{.single = {}, .many = many_kernels_of_pack<Pack>()};
  Kinds::for_each([&]<class Kind>(Kind kind) {
    with_codec<T>(id, [&]<class Codec>(Codec) {
      table.single[kind] = Kind::CpuKernels::template multiply<Pack, Codec>;
    });
  });
  return table;
}

template <class T>
[[nodiscard]] KernelTable<T> plain_kernels(CodecId id);
/// y += α·Aᵀ·x
template <class T>
[[nodiscard]] KernelTable<T> scatter_kernels(CodecId id);

// On x86-64. AVX-512 is for real types.
template <class T>
[[nodiscard]] KernelTable<T> avx2_kernels(CodecId id);
template <class T>
[[nodiscard]] KernelTable<T> avx512_kernels(CodecId id);
/// For at most `half_lanes` vectors, with AVX2.
[[nodiscard]] ManyKernels<double> half_kernels();

}  // namespace bitspmv::detail::cpu
