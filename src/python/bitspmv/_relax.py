"""out = alpha·scale·(b - A·x) + beta·out + gamma·x in one pass, in the matrix's own type."""

from __future__ import annotations

from typing import Any

from ._arguments import accept_input, accept_number, accept_out
from ._dtypes import promote
from ._libraries import Array, Library, library_of
from ._losses import check_scalar, converted
from ._stored import Stored


def relax(
    stored: Stored, x: Any, out: Any, b: Any, scale: Any, alpha: Any, beta: Any, gamma: Any
) -> Array:
    rows, cols = stored.shape
    if rows != cols:
        raise ValueError(f"relax needs a square matrix, but this one has shape {stored.shape}")
    library = library_of(x)
    x = _input(stored, library, x, "x")
    b = None if b is None else _input(stored, library, b, "b")
    scale = None if scale is None else _input(stored, library, scale, "scale")
    alpha = _factor(stored, alpha, "alpha")
    beta = _factor(stored, beta, "beta")
    gamma = _factor(stored, gamma, "gamma")
    if out is not None:
        y = _output(stored, library, out)
    elif beta == 0:
        y = library.empty_beside(x, rows)
    else:
        raise ValueError(f"beta is {beta}, but there is no out for it to scale")

    stored.last_library = library
    x_at, y_at, b_at, scale_at = (0 if v is None else library.address(v) for v in (x, y, b, scale))
    stream, openmp = library.stream(stored.gpu), library.shares_openmp
    stored.engine.relax(x_at, y_at, b_at, scale_at, alpha, beta, gamma, stream, openmp)
    if out is None:
        return y
    library.note_written(y)
    return out


def _input(stored: Stored, library: Library, given: Any, name: str) -> Array:
    size = stored.shape[0]
    if library_of(given) is not library:
        raise TypeError(f"{name} must be {library.noun} as x is, not {type(given).__name__}")
    if library.is_ready(given, size, stored.dtype, stored.gpu):
        return given
    vector = accept_input(stored, library, given, name)
    if vector.shape != (size,):
        raise ValueError(f"{name} has shape {tuple(vector.shape)}, but relax needs ({size},)")
    if promote(stored.dtype, dtype := library.dtype_of(vector), name) != stored.dtype:
        raise TypeError(f"{name} has dtype {dtype}, but relax works in the matrix's {stored.dtype}")
    return converted(library, vector, stored.dtype, name, checks_range=False)


def _output(stored: Stored, library: Library, out: Any) -> Array:
    y = accept_out(stored, library, out, stored.shape[:1])
    if (dtype := library.dtype_of(y)) != stored.dtype:
        raise TypeError(f"out has dtype {dtype}, but relax works in the matrix's {stored.dtype}")
    if not library.is_plain(y):
        raise ValueError("relax writes out in place, so it must be contiguous and aligned")
    return y


def _factor(stored: Stored, given: Any, name: str) -> complex:
    if stored.engine.holds(given, 0):
        return float(given)
    number = accept_number(given, name)
    if number.imag and stored.dtype.kind != "c":
        raise TypeError(f"{name} is {number}, but relax works in the matrix's {stored.dtype}")
    check_scalar(given, number, stored.dtype, name)
    return number
