// The compiled kernels of one instruction set, for one codec.
#pragma once

#include <cstdint>

#include "kernels/codecs.hpp"
#include "kernels/kinds.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail::cpu {

template <class T>
struct Operands : FusedProduct<T> {
  const T* packed_x;  ///< the elements of x that the segments' column cache lists
};

/// Multiplies the blocks from `first` up to `last`.
template <class Kind, class T>
using Kernel = void (*)(const LayoutOf<Kind>& layout, std::int64_t first, std::int64_t last,
                        const ValueTable<T>& table, const Operands<T>& product);

template <class T>
using KernelTable = PerKind<Kernel, T>;

/// The table of `kernel_of(kind, codec)`.
template <class T, class KernelOf>
KernelTable<T> make_table(CodecId id, const KernelOf& kernel_of) {
  KernelTable<T> table;
  with_codec<T>(id, [&](auto codec) {
    Kinds::for_each([&](auto kind) { table[kind] = kernel_of(kind, codec); });
  });
  return table;
}

template <class Pack>
KernelTable<typename Pack::Element> kernels_of_pack(CodecId id) {
  return make_table<typename Pack::Element>(id, []<class Kind, class Codec>(Kind, Codec) {
    return Kind::CpuKernels::template multiply<Pack, Codec>;
  });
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

}  // namespace bitspmv::detail::cpu
