// Defines each kind's `CpuKernels`, which has two variable templates:
//
//   multiply<Pack, Codec>   a `cpu::Kernel` for y ← epilogue(A·x)
//   scatter<T, Codec>       one for y += α·Aᵀ·x
#pragma once

#include "kernels/cpu/band.hpp"
#include "kernels/cpu/node.hpp"
#include "kernels/cpu/segment.hpp"
#include "kernels/cpu/tile.hpp"
