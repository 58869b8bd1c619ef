"""The operators' derivatives.

An operator's own autograd formula serves neither forward mode nor torch.func, so each is also
wrapped in a Function with the same formula.
"""

from __future__ import annotations

from typing import Any

import torch
from torch.autograd import forward_ad

from ._libraries import Array
from ._torch_operators import MULTIPLY, PATTERN_GRADIENT


def multiply(*arguments: Any) -> Array:
    return (Multiply.apply if _needs_function(*arguments[:2]) else MULTIPLY)(*arguments)


def pattern_gradient(*arguments: Any) -> Array:
    needs_function = _needs_function(*arguments[:2])
    return (PatternGradient.apply if needs_function else PATTERN_GRADIENT)(*arguments)


def _needs_function(*tensors: Array | None) -> bool:
    """Otherwise the operator alone is right, and quicker."""
    if forward_ad._current_level >= 0 or torch._C._are_functorch_transforms_active():
        return True
    # The compiler enters forward mode without setting the level.
    return any(_has_tangent(tensor) for tensor in tensors if tensor is not None)


def _has_tangent(tensor: Array) -> bool:
    # The batches of autograd.grad(is_grads_batched=True) cannot be asked.
    if torch._C._functorch.is_legacy_batchedtensor(tensor):
        return False
    return forward_ad.unpack_dual(tensor, level=0).tangent is not None


def _sum_of(first: Array | None, second: Array | None) -> Array:
    if first is None or second is None:
        return second if first is None else first
    # PyTorch turns it off in jvp(), which would drop the tangent of an outer derivative.
    with forward_ad._set_fwd_grad_enabled(True):
        return first + second


class Multiply(torch.autograd.Function):  # type: ignore[misc]
    generate_vmap_rule = True

    @staticmethod
    def forward(
        x: Array, values: Array | None, key: Array, rows: int, transposed: bool, conjugated: bool
    ) -> Array:
        return MULTIPLY(x, values, key, rows, transposed, conjugated)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Array) -> None:
        x, values, key, ctx.rows, ctx.transposed, ctx.conjugated = inputs
        ctx.cols = x.shape[0]
        # Only the values' gradient needs x, which may be large.
        saved = (None if values is None else x, values, key)
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)

    @staticmethod
    def backward(ctx: Any, of_y: Array) -> tuple[Array | None, ...]:
        x, values, key = ctx.saved_tensors
        of_x = of_values = None
        if ctx.needs_input_grad[0]:
            adjoint = (not ctx.transposed, not ctx.conjugated)
            of_x = multiply(of_y, values, key, ctx.cols, *adjoint)
        if values is not None and ctx.needs_input_grad[1]:
            left, right = (x, of_y) if ctx.transposed else (of_y, x)
            of_values = pattern_gradient(left, right, key, values.shape[0])
            if ctx.transposed != ctx.conjugated:
                of_values = of_values.conj_physical()
        return of_x, of_values, None, None, None, None

    @staticmethod
    def jvp(ctx: Any, of_x: Array | None, of_values: Array | None, *others: None) -> Array:
        x, values, key = ctx.saved_tensors
        rest = (key, ctx.rows, ctx.transposed, ctx.conjugated)
        return _sum_of(
            None if of_x is None else multiply(of_x, values, *rest),
            None if of_values is None else multiply(x, of_values, *rest),
        )


class PatternGradient(torch.autograd.Function):  # type: ignore[misc]
    generate_vmap_rule = True

    @staticmethod
    def forward(left: Array, right: Array, key: Array, entries: int) -> Array:
        return PATTERN_GRADIENT(left, right, key, entries)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Array) -> None:
        *saved, ctx.entries = inputs
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)

    @staticmethod
    def backward(ctx: Any, of_result: Array) -> tuple[Array | None, ...]:
        """With W the matrix that has `of_result` as its values, they are W·right and Wᴴ·left."""
        left, right, key = ctx.saved_tensors
        of_left = of_right = None
        if ctx.needs_input_grad[0]:
            of_left = multiply(right, of_result, key, left.shape[0], False, False)
        if ctx.needs_input_grad[1]:
            of_right = multiply(left, of_result, key, right.shape[0], True, True)
        return of_left, of_right, None, None

    @staticmethod
    def jvp(ctx: Any, of_left: Array | None, of_right: Array | None, *others: None) -> Array:
        left, right, key = ctx.saved_tensors
        return _sum_of(
            None if of_left is None else pattern_gradient(of_left, right, key, ctx.entries),
            None if of_right is None else pattern_gradient(left, of_right, key, ctx.entries),
        )


for _operator, _function in ((MULTIPLY, Multiply), (PATTERN_GRADIENT, PatternGradient)):
    torch.library.register_autograd(
        _operator, _function.backward, setup_context=_function.setup_context
    )
