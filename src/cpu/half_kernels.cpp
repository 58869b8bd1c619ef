#include "kernels/cpu/target.hpp"

#ifdef __x86_64__

BITSPMV_BEGIN_TARGET("avx2,fma,bmi,bmi2,lzcnt,popcnt")
#include "kernels/cpu/all_kinds.hpp"
#include "kernels/cpu/many/pack_half.hpp"
BITSPMV_END_TARGET

namespace bitspmv::detail::cpu {

ManyKernels<double> half_kernels() { return many_kernels_of_pack<HalfPack>(); }

}  // namespace bitspmv::detail::cpu

#endif
