"""out = alpha·op(A)·x + beta·out, for arrays of any library, shape and type."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import accept_input, accept_number, accept_out
from ._batches import is_batch
from ._dtypes import DType, check_cast, promote, with_precision_of
from ._layouts import empty, is_by_columns, is_one_vector, layout_of, may_overlap, packed
from ._libraries import Array, Library, Shape, library_of
from ._losses import check_range, check_scalar, converted, may_round
from ._native import Engine, Op
from ._stored import Stored

_COMPLEX = np.dtype("complex64")
_DOUBLE = np.dtype("float64")


@dataclass(frozen=True, slots=True)
class Operator:
    """op(A). The library has no op that only conjugates."""

    stored: Stored
    op: Op
    only_conjugates: bool
    shape: tuple[int, int]


def operator_of(stored: Stored, transposed: bool, conjugated: bool) -> Operator:
    if transposed:
        op = Op.adjoint if conjugated else Op.transpose
        return Operator(stored, op, False, stored.shape[::-1])
    return Operator(stored, Op.none, conjugated, stored.shape)


def apply(a: Operator, x: Any, is_matvec: bool = False) -> Array:
    """op(A)·x. A small product takes less time than the checks, so the usual x skips them."""
    stored = a.stored
    rows, cols = a.shape
    if a.only_conjugates:
        return _multiply_anything(a, x, None, 1.0, 0.0, is_matvec)
    if type(x) is np.ndarray:
        y = np.empty(rows, stored.dtype)
        if stored.engine.multiply_if_plain(x, y, a.op, 1.0, 0.0):
            return y
        # With as many columns as rows, x may be a batch.
        if x.ndim == 2 and x.shape[0] == cols != x.shape[1]:
            y = np.empty((rows, x.shape[1]), stored.dtype, "F" if x.flags.fnc else "C")
            if stored.engine.multiply_if_plain(x, y, a.op, 1.0, 0.0):
                return y
        del y  # before the general path makes its own
    elif (library := library_of(x)).is_ready(x, cols, stored.dtype, stored.gpu):
        y = library.empty_beside(x, rows)
        _multiply_directly(a, stored.engine, library, x, y, 1.0, 0.0)
        return y
    return _multiply_anything(a, x, None, 1.0, 0.0, is_matvec)


def multiply(a: Operator, x: Any, out: Any, alpha: Any, beta: Any) -> Array:
    stored = a.stored
    rows, cols = a.shape
    if type(x) is not type(out) or a.only_conjugates or not stored.engine.holds(alpha, beta):
        return _multiply_anything(a, x, out, alpha, beta)
    if type(x) is np.ndarray:
        if stored.engine.multiply_if_plain(x, out, a.op, alpha, beta):
            return out
    elif (library := library_of(x)).is_ready(
        x, cols, stored.dtype, stored.gpu
    ) and library.is_ready(out, rows, stored.dtype, stored.gpu):
        _multiply_directly(a, stored.engine, library, x, out, alpha, beta)
        library.note_written(out)
        return out
    return _multiply_anything(a, x, out, alpha, beta)


def _multiply_directly(
    a: Operator, engine: Engine, library: Library, x: Array, y: Array, alpha: complex, beta: complex
) -> None:
    stored = a.stored
    stored.last_library = library
    stream, openmp = library.stream(stored.gpu), library.shares_openmp
    engine.multiply(library.address(x), library.address(y), a.op, alpha, beta, stream, openmp)


def _multiply_in_place(
    a: Operator, engine: Engine, library: Library, x: Array, y: Array, alpha: complex, beta: complex
) -> bool:
    """Does nothing unless C++ can take x and y, which have the engine's type, as they lie."""
    if is_one_vector(x):
        if not (library.is_plain(x) and library.is_plain(y)):
            return False
        _multiply_directly(a, engine, library, x, y, alpha, beta)
        return True
    of_x, of_y = layout_of(library, x), layout_of(library, y)
    if of_x is None or of_y is None or may_overlap(library, x, of_x, y, of_y):
        return False
    stored, vectors = a.stored, x.shape[1]
    stored.last_library = library
    stream = library.stream(stored.gpu)
    if vectors > engine.vectors() and not library.is_capturing(stored.gpu):
        engine.prepare_vectors(vectors, stream)
    engine.multiply_many(of_x, of_y, vectors, a.op, alpha, beta, stream, library.shares_openmp)
    return True


def _multiply_anything(
    a: Operator, x: Any, out: Any, alpha: Any, beta: Any, is_matvec: bool = False
) -> Array:
    library = library_of(x)
    given, x = x, accept_input(a.stored, library, x, "x")
    rows, cols = a.shape
    if x.ndim < 2 or out is not None:
        return _multiply_columns(a, library, x, out, alpha, beta)
    method = sys._getframe(2)  # Matrix's, which has called apply() or multiply()
    if not is_batch(given, tuple(x.shape), cols, method.f_back, is_matvec):
        return _multiply_columns(a, library, x, out, alpha, beta)
    batch = x.shape[:-1]
    columns = x.reshape(math.prod(batch), cols).T
    return _multiply_columns(a, library, columns, None, alpha, beta).T.reshape(*batch, rows)


def _multiply_columns(
    a: Operator, library: Library, x: Array, out: Any, given_alpha: Any, given_beta: Any
) -> Array:
    stored = a.stored
    shape = _result_shape(a, x.shape)
    x_dtype, by_columns = library.dtype_of(x), is_by_columns(library, x)
    dtype = promote(stored.dtype, x_dtype, "x")
    alpha, beta = accept_number(given_alpha, "alpha"), accept_number(given_beta, "beta")
    if type(alpha) is complex or type(beta) is complex:
        dtype = promote(dtype, _COMPLEX, "x")
    if may_round(x_dtype, dtype):
        x_dtype = _DOUBLE
        x = converted(library, x, x_dtype, "x")

    if out is not None:
        y = accept_out(stored, library, out, shape)
        check_cast(dtype, "the product's elements", library.dtype_of(y))
    elif beta == 0:
        y = empty(library, shape, dtype, stored.gpu, by_columns)
    else:
        raise ValueError(f"beta is {beta}, but there is no out for it to scale")
    check_scalar(given_alpha, alpha, dtype, "alpha")
    if out is not None:
        check_scalar(given_beta, beta, np.promote_types(dtype, library.dtype_of(y)), "beta")

    fits = dtype == stored.dtype == x_dtype == library.dtype_of(y) and not a.only_conjugates
    if not (fits and _multiply_in_place(a, stored.engine, library, x, y, alpha, beta)):
        stored.last_library = library
        with library.using(stored.gpu):
            _multiply_by_copies(a, library, x, y, alpha, beta, dtype)
    if out is None:
        return y
    library.note_written(y)
    return out


def _result_shape(a: Operator, x_shape: Shape) -> Shape:
    rows, cols = a.shape
    if len(x_shape) not in (1, 2) or x_shape[0] != cols:
        raise ValueError(
            f"dimension mismatch: x has shape {tuple(x_shape)}, "
            f"but a matrix of shape {a.shape} needs ({cols},) or ({cols}, k)"
        )
    return (rows,) if len(x_shape) == 1 else (rows, x_shape[1])


def _multiply_by_copies(
    a: Operator, library: Library, x: Array, y: Array, alpha: complex, beta: complex, dtype: DType
) -> None:
    sums = empty(library, tuple(y.shape), dtype, a.stored.gpu, is_by_columns(library, x))
    if alpha == 0:
        sums[...] = 0
    elif a.only_conjugates:
        sums[...] = _new_product(a, library, packed(library, x, dtype).conj(), dtype).conj()
    elif dtype.kind == a.stored.dtype.kind:
        sums = _new_product(a, library, x, dtype)
    else:
        x = packed(library, x, dtype)
        sums.real[...] = _new_product(a, library, x.real, dtype)
        sums.imag[...] = _new_product(a, library, x.imag, dtype)
    if alpha != 1:
        sums *= alpha
    if beta != 0:
        before = packed(library, y, promote(dtype, library.dtype_of(y), "out"))
        sums = sums + (before if beta == 1 else beta * before)
    with np.errstate(over="ignore"):
        y[...] = sums
    if a.stored.gpu is None:
        check_range(library, sums, y, "out")


def _new_product(a: Operator, library: Library, x: Array, precision: DType) -> Array:
    dtype = with_precision_of(a.stored.dtype, precision)
    engine = a.stored.engine_for(dtype, library)
    x = packed(library, x, dtype)
    y = empty(library, (a.shape[0], *x.shape[1:]), dtype, a.stored.gpu, is_by_columns(library, x))
    is_done = _multiply_in_place(a, engine, library, x, y, 1.0, 0.0)
    assert is_done
    return y
