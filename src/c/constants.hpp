// The C++ counterparts of bitspmv.h's constants, in the order of the constants' numbers.
#pragma once

#include "bitspmv/dense.hpp"
#include "bitspmv/detail/any_view.hpp"
#include "bitspmv/options.hpp"
#include "bitspmv/plan.hpp"

namespace bitspmv::c {

using detail::Form;
using detail::ValueType;

inline constexpr ValueType value_types[] = {ValueType::f64, ValueType::f32, ValueType::complex_f64,
                                            ValueType::complex_f32};
inline constexpr detail::IndexArray index_types[] = {{.is_wide = false, .is_signed = true},
                                                     {.is_wide = true, .is_signed = true},
                                                     {.is_wide = false, .is_signed = false},
                                                     {.is_wide = true, .is_signed = false}};
inline constexpr Form forms[] = {Form::csr, Form::csc, Form::coo};
inline constexpr Symmetry symmetries[] = {Symmetry::general, Symmetry::symmetric,
                                          Symmetry::hermitian};
inline constexpr Device devices[] = {Device::cpu, Device::cuda};
inline constexpr Blocks block_kinds[] = {Blocks::automatic, Blocks::tile, Blocks::band,
                                         Blocks::segment};
inline constexpr Accumulate accumulations[] = {Accumulate::segmented, Accumulate::atomic};
inline constexpr Op ops[] = {Op::none, Op::transpose, Op::adjoint};
inline constexpr Order orders[] = {Order::row_major, Order::column_major};
inline constexpr ValueStorage storages[] = {ValueStorage::full, ValueStorage::fp32,
                                            ValueStorage::table, ValueStorage::uniform};

}  // namespace bitspmv::c
