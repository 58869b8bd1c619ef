#include "kernels/cpu/all_kinds.hpp"

namespace bitspmv::detail::cpu {

template <class T>
KernelTable<T> scatter_kernels(CodecId id) {
  KernelTable<T> table;
  Kinds::for_each([&]<class Kind>(Kind kind) {
    with_codec<T>(id, [&]<class Codec>(Codec) {
      table.single[kind] = Kind::CpuKernels::template scatter<T, Codec>;
    });
    table.many[kind] = &scatter_many<LayoutOf<Kind>, T>;
  });
  return table;
}

template KernelTable<float> scatter_kernels<float>(CodecId);
template KernelTable<double> scatter_kernels<double>(CodecId);
template KernelTable<Complex<float>> scatter_kernels<Complex<float>>(CodecId);
template KernelTable<Complex<double>> scatter_kernels<Complex<double>>(CodecId);

}  // namespace bitspmv::detail::cpu
