// Defines each kind's `CpuKernels`, which has three variable templates:
//
//   multiply<Pack, Codec>   a `cpu::Kernel` for y ← epilogue(A·x)
//   multiply_many<Pack>     a `cpu::ManyKernel`
//   scatter<T, Codec>       a `cpu::Kernel` for y += α·Aᵀ·x
#pragma once

#include "kernels/cpu/band.hpp"
#include "kernels/cpu/node.hpp"
#include "kernels/cpu/segment.hpp"
#include "kernels/cpu/tile.hpp"
