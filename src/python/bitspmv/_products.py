"""out = alpha·op(A)·x + beta·out, for arrays of any library, shape and type."""

from __future__ import annotations

import math
import sys
from typing import Any

import numpy as np

from ._arguments import (
    accept_input,
    accept_number,
    accept_out,
    accept_scale,
    check_no_beta,
    product_shape,
)
from ._batches import is_batch, is_stack
from ._dtypes import DType, check_cast, promote, with_precision_of
from ._layouts import Layout, empty, is_by_columns, is_one_vector, layout_of, packed
from ._libraries import Array, Library, is_recorded, is_tensor, library_for, library_of
from ._losses import check_range, check_scalar, converted, may_round
from ._native import Engine, Order
from ._operator import Operator
from ._uncompiled import is_compiling, uncompiled

_COMPLEX = np.dtype("complex64")
_DOUBLE = np.dtype("float64")
# Python is slow to look into a module that has a __getattr__.
_NDARRAY, _new_array = np.ndarray, np.empty


def apply(a: Operator, x: Any, is_matvec: bool) -> Array:
    """a·x. A small product takes less time than the checks, so the usual x skips them."""
    stored = a.stored
    if type(x) is _NDARRAY:
        if a.is_direct and x.dtype == stored.dtype:
            y = _new_array(a.rows, stored.dtype)
            if stored.engine.multiply_if_plain(x, y, a.op, a.scale, 0.0):
                return y
            # With as many columns as rows, x may be a batch.
            if x.ndim == 2 and x.shape[0] == a.cols != x.shape[1]:
                y = _new_array((a.rows, x.shape[1]), stored.dtype, "F" if x.flags.fnc else "C")
                if stored.engine.multiply_if_plain(x, y, a.op, a.scale, 0.0):
                    return y
            del y  # before the general path makes its own
    elif is_recorded(x) if a.values is None else is_tensor(x):
        return _through_dispatcher(a, x)
    elif a.is_direct and (library := library_for(x.__class__)).is_ready(
        x, stored.dtype, stored.gpu
    ):
        shape = x.shape
        if shape == (a.cols,) or shape == (a.cols, 1):
            if a.rows == a.cols:
                y = library.empty_like(x)
            else:
                y = library.empty_beside(x, (a.rows, *shape[1:]))
            _multiply_directly(a, stored.engine, library, x, y, a.scale, 0.0)
            return y
        if len(shape) == 2 and shape[0] == a.cols != shape[1]:
            return multiply_block(a, library, x)
    return _multiply_anything(a, x, None, 1.0, 0.0, is_matvec)


def multiply(a: Operator, x: Any, out: Any, alpha: Any, beta: Any) -> Array:
    stored = a.stored
    dtype, gpu = stored.dtype, stored.gpu
    if type(x) is type(out) is _NDARRAY:
        fits = a.is_plain and x.dtype == out.dtype == dtype
        if fits and stored.engine.multiply_if_plain(x, out, a.op, alpha, beta):
            return out
    elif is_recorded(x) if a.values is None else is_tensor(x):
        if out is None:
            check_no_beta(accept_scale(beta, "beta"))
            return _through_dispatcher(a.with_scale(a.scale * accept_scale(alpha, "alpha")), x)
        if is_compiling():
            return uncompiled(multiply)(a, x, out, alpha, beta)
    elif (
        a.is_plain
        and type(x) is type(out)
        and stored.engine.holds(alpha, beta)
        and (library := library_for(x.__class__)).is_ready(x, dtype, gpu)
        and library.is_ready(out, dtype, gpu)
        and x.shape == (a.cols,)
        and out.shape == (a.rows,)
        and not getattr(out, "requires_grad", False)
    ):
        _multiply_directly(a, stored.engine, library, x, out, alpha, beta)
        library.note_written(out)
        return out
    return _multiply_anything(a, x, out, alpha, beta)


def multiply_block(a: Operator, library: Library, x: Array) -> Array:
    """a·x in C's order, for a plain x that fits a and has the product's type."""
    stored, vectors = a.stored, x.shape[1]
    if not a.is_direct or vectors < 2 or library.dtype_of(x) != stored.dtype:
        y = _multiply_columns(a, library, x, None, 1.0, 0.0)
        return library.plain(y, library.dtype_of(y))
    y = library.empty_beside(x, (a.shape[0], vectors))
    of_x, of_y = ((library.address(array), Order.row_major, vectors) for array in (x, y))
    is_done = _multiply_many(a, stored.engine, library, of_x, of_y, vectors, a.scale, 0.0)
    assert is_done
    return y


def _through_dispatcher(a: Operator, x: Array) -> Array:
    from ._torch_products import product

    return product(a, x)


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
    if of_x is None or of_y is None:
        return False
    return _multiply_many(a, engine, library, of_x, of_y, x.shape[1], alpha, beta)


def _multiply_many(
    a: Operator,
    engine: Engine,
    library: Library,
    x: Layout,
    y: Layout,
    vectors: int,
    alpha: complex,
    beta: complex,
) -> bool:
    stored = a.stored
    stored.last_library = library
    stream, openmp = library.stream(stored.gpu), library.shares_openmp
    if vectors > engine.vectors() and not library.is_capturing(stored.gpu):
        engine.prepare_vectors(vectors, stream)
    return engine.multiply_many_if_disjoint(x, y, vectors, a.op, alpha, beta, stream, openmp)


def _multiply_anything(
    a: Operator, x: Any, out: Any, alpha: Any, beta: Any, is_matvec: bool = False
) -> Array:
    library = library_of(x)
    given, x = x, accept_input(a.stored, library, x, "x")
    caller = sys._getframe(2).f_back  # of Matrix's method, which has called apply() or multiply()
    shape, may_be_many = tuple(x.shape), x.ndim >= 2 and out is None
    with a.settled() as a:
        if may_be_many and is_stack(shape, a.shape[1], caller):
            return _multiply_rows(a, library, x.swapaxes(-1, -2), alpha, beta).swapaxes(-1, -2)
        if may_be_many and is_batch(given, shape, a.shape[1], caller, is_matvec):
            return _multiply_rows(a, library, x, alpha, beta)
        return _multiply_columns(a, library, x, out, alpha, beta)


def _multiply_rows(a: Operator, library: Library, x: Array, alpha: Any, beta: Any) -> Array:
    rows, cols = a.shape
    batch = x.shape[:-1]
    columns = x.reshape(math.prod(batch), cols).T
    return _multiply_columns(a, library, columns, None, alpha, beta).T.reshape(*batch, rows)


def _multiply_columns(
    a: Operator, library: Library, x: Array, out: Any, given_alpha: Any, given_beta: Any
) -> Array:
    stored = a.stored
    shape = product_shape(a.shape, x.shape)
    x_dtype, by_columns = library.dtype_of(x), is_by_columns(library, x)
    dtype = promote(a.dtype, x_dtype, "x")
    alpha, beta = accept_number(given_alpha, "alpha"), accept_number(given_beta, "beta")
    if type(alpha) is complex or type(beta) is complex:
        dtype = promote(dtype, _COMPLEX, "x")
    if may_round(x_dtype, dtype):
        x_dtype = _DOUBLE
        x = converted(library, x, x_dtype, "x")

    if out is not None:
        y = accept_out(stored, library, out, shape)
        check_cast(dtype, "the product's elements", library.dtype_of(y))
    else:
        check_no_beta(beta)
        y = empty(library, shape, dtype, stored.gpu, by_columns)
    if a.scale == 1:
        check_scalar(given_alpha, alpha, dtype, "alpha")
    else:
        alpha *= a.scale
        check_scalar(alpha, alpha, dtype, "the scale")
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
