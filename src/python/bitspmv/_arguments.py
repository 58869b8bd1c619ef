"""Checks of the arrays and numbers that products take."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._libraries import NUMPY, Array, Library, Shape, library_of
from ._losses import check_sequence
from ._stored import Stored
from ._uncompiled import uncompiled

_DOUBLE = np.dtype("float64")


def accept_input(stored: Stored, library: Library, given: Any, name: str) -> Array:
    array = library.accept(given, name)
    stored.check_device(library, array, name)
    if array is not given:
        check_sequence(given, array, name, _DOUBLE)
    return array


def accept_out(stored: Stored, library: Library, out: Any, shape: Shape) -> Array:
    # NumPy would make a new array of a list, and the result would be lost.
    if library_of(out) is not library or (library is NUMPY and not isinstance(out, np.ndarray)):
        raise TypeError(f"out must be {library.noun} as x is, not {type(out).__name__}")
    y = library.accept(out, "out")
    stored.check_device(library, y, "out")
    if y.shape != shape:
        raise ValueError(f"out has shape {tuple(y.shape)}, but the product has shape {shape}")
    library.check_writable(y, "out")
    return y


def check_no_beta(beta: complex) -> None:
    if beta != 0:
        raise ValueError(f"beta is {beta}, but there is no out for it to scale")


def product_shape(shape: tuple[int, int], x_shape: Shape) -> Shape:
    rows, cols = shape
    if len(x_shape) not in (1, 2) or x_shape[0] != cols:
        raise ValueError(
            f"dimension mismatch: x has shape {tuple(x_shape)}, "
            f"but a matrix of shape {shape} needs ({cols},) or ({cols}, k)"
        )
    return (rows,) if len(x_shape) == 1 else (rows, x_shape[1])


def accept_scale(given: Any, name: str = "the scale") -> complex:
    """As `accept_number`, but torch.compile can trace it for Python's own numbers."""
    if type(given) in (int, float, complex):
        number: complex = given
        return number if isinstance(number, complex) else float(number)
    if isinstance(given, list | tuple) or getattr(given, "ndim", 0) != 0:
        raise TypeError(
            f"{name} must be a number; write @ for a product, or use tocsr() to work on the entries"
        )
    return uncompiled(accept_number)(given, name)


def accept_number(given: Any, name: str) -> complex:
    """A float, unless it has an imaginary part."""
    if library_of(given) is not NUMPY:
        library_of(given).accept(given, name)
    try:
        # complex() would also parse text.
        number = complex(given + 0)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, not {type(given).__name__}") from None
    except OverflowError:
        raise OverflowError(f"{name} is too large for any floating-point type") from None
    return number if number.imag else number.real
