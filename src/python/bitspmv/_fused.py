"""Steps of solvers that take one pass over the matrix, in the matrix's own type."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._arguments import accept_input, accept_number, accept_out, check_no_beta
from ._dtypes import DType, promote
from ._libraries import NUMPY, Array, Library, is_recorded, library_of
from ._losses import check_scalar, converted
from ._operator import Operator


def relax(
    a: Operator, x: Any, out: Any, b: Any, scale: Any, alpha: Any, beta: Any, gamma: Any
) -> Array:
    if a.is_view:
        raise ValueError(
            "relax takes no transposed view, nor a conjugated or scaled one: build "
            "bitspmv.Matrix(view) for it"
        )
    step = _Step("relax", a, x, needs_square=True)
    size = a.shape[0]
    b = None if b is None else step.input(b, "b", size)
    scale = None if scale is None else step.input(scale, "scale", size)
    alpha = step.factor(alpha, "alpha")
    beta = step.factor(beta, "beta")
    gamma = step.factor(gamma, "gamma")
    y = step.output(out, beta)
    x_at, y_at, b_at, scale_at = step.addresses(step.x, y, b, scale)
    a.stored.engine.relax(x_at, y_at, b_at, scale_at, alpha, beta, gamma, *step.workers())
    return step.written(y, out)


def residual(a: Operator, x: Any, b: Any, out: Any) -> tuple[Array, Array]:
    step = _Step("residual", a, x, needs_square=False)
    b = step.input(b, "b", a.shape[0])
    r, norm = step.output(out, 0), step.number(np.finfo(a.stored.dtype).dtype)
    x_at, b_at, r_at, norm_at = step.addresses(step.x, b, r, norm)
    a.stored.engine.residual(x_at, b_at, r_at, norm_at, a.op, *step.workers())
    return step.written(r, out), step.as_scalar(norm)


def multiply_dot(a: Operator, x: Any, out: Any, alpha: Any, beta: Any) -> tuple[Array, Array]:
    step = _Step("multiply_dot", a, x, needs_square=True)
    alpha, beta = step.factor(alpha, "alpha"), step.factor(beta, "beta")
    y, dot = step.output(out, beta), step.number(a.stored.dtype)
    x_at, y_at, dot_at = step.addresses(step.x, y, dot)
    a.stored.engine.multiply_dot(x_at, y_at, dot_at, a.op, alpha, beta, *step.workers())
    return step.written(y, out), step.as_scalar(dot)


class _Step:
    """Checks one call's arguments, which all belong to x's library."""

    def __init__(self, name: str, a: Operator, x: Any, *, needs_square: bool) -> None:
        if a.only_conjugates or a.scale != 1:
            raise ValueError(
                f"{name} takes no conjugated or scaled view: build bitspmv.Matrix(view) for it"
            )
        self._rows, cols = a.shape
        if needs_square and self._rows != cols:
            raise ValueError(f"{name} needs a square matrix, but this one has shape {a.shape}")
        self._name = name
        self._stored = a.stored
        self._library: Library = library_of(x)
        self.x = self.input(x, "x", cols)

    def input(self, given: Any, name: str, size: int) -> Array:
        stored, library = self._stored, self._library
        if library_of(given) is not library:
            raise TypeError(f"{name} must be {library.noun} as x is, not {type(given).__name__}")
        is_usual = not is_recorded(given) and library.is_ready(given, stored.dtype, stored.gpu)
        if is_usual and given.shape == (size,):
            return given
        vector = accept_input(stored, library, given, name)
        if vector.shape != (size,):
            raise ValueError(
                f"{name} has shape {tuple(vector.shape)}, but {self._name} needs ({size},)"
            )
        if promote(stored.dtype, dtype := library.dtype_of(vector), name) != stored.dtype:
            raise self._wrong_type(f"{name} has dtype {dtype}")
        return converted(library, vector, stored.dtype, name, checks_range=False)

    def output(self, out: Any, beta: complex) -> Array:
        library = self._library
        if out is None:
            check_no_beta(beta)
            return library.empty_beside(self.x, (self._rows,))
        y = accept_out(self._stored, library, out, (self._rows,))
        if (dtype := library.dtype_of(y)) != self._stored.dtype:
            raise self._wrong_type(f"out has dtype {dtype}")
        if not library.is_plain(y):
            raise ValueError(
                f"{self._name} writes out in place, so it must be contiguous and aligned"
            )
        return y

    def factor(self, given: Any, name: str) -> complex:
        if self._stored.engine.holds(given, 0):
            return float(given)
        number = accept_number(given, name)
        if number.imag and not self._stored.is_complex:
            raise self._wrong_type(f"{name} is {number}")
        check_scalar(given, number, self._stored.dtype, name)
        return number

    def number(self, dtype: DType) -> Array:
        """A place on the device, so that the call need not wait for the stream."""
        return self._library.empty((), dtype, self._stored.gpu)

    def as_scalar(self, number: Array) -> Array:
        """As the library's own sum() gives one."""
        return number[()] if self._library is NUMPY else number

    def addresses(self, *arrays: Array | None) -> list[int]:
        return [0 if array is None else self._library.address(array) for array in arrays]

    def workers(self) -> tuple[int, bool]:
        """The stream, and whether OpenMP does the work."""
        self._stored.last_library = self._library
        return self._library.stream(self._stored.gpu), self._library.shares_openmp

    def written(self, y: Array, out: Any) -> Array:
        if out is None:
            return y
        self._library.note_written(y)
        return out

    def _wrong_type(self, fact: str) -> TypeError:
        return TypeError(f"{fact}, but {self._name} works in the matrix's {self._stored.dtype}")
