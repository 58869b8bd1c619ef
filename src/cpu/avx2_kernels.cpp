#include "kernels/cpu/target.hpp"

#ifdef __x86_64__

BITSPMV_BEGIN_TARGET("avx2,fma,bmi,bmi2,lzcnt,popcnt")
#include "kernels/cpu/all_kinds.hpp"
#include "kernels/cpu/pack_avx2.hpp"
#include "kernels/cpu/pack_complex.hpp"
BITSPMV_END_TARGET

namespace bitspmv::detail::cpu {

template <class T>
KernelTable<T> avx2_kernels(CodecId id) {
  return kernels_of_pack<Avx2Pack<T>>(id);
}

template KernelTable<float> avx2_kernels<float>(CodecId);
template KernelTable<double> avx2_kernels<double>(CodecId);
template KernelTable<Complex<float>> avx2_kernels<Complex<float>>(CodecId);
template KernelTable<Complex<double>> avx2_kernels<Complex<double>>(CodecId);

}  // namespace bitspmv::detail::cpu

#endif
