"""Matrices from files."""

from __future__ import annotations

import operator
import os
import threading
from typing import IO, TYPE_CHECKING, Any, TypedDict

import numpy as np

from . import _native
from ._dtypes import element_type
from ._entries import Entries
from ._libraries import NUMPY
from ._losses import check_integers_of_file
from ._matrix import AccumulateName, BlocksName, Matrix

if TYPE_CHECKING:
    from typing_extensions import Unpack

_LARGEST_DIMENSION = 2**31 - 1
# The reader's messages give these.
_PROGRAMS_NAMES = {
    "f32": "float32",
    "f64": "float64",
    "complex-f32": "complex64",
    "complex-f64": "complex128",
}
_PETSC_SCALARS = {
    "float32": _native.PetscScalar.f32,
    "float64": _native.PetscScalar.f64,
    "complex64": _native.PetscScalar.complex_f32,
    "complex128": _native.PetscScalar.complex_f64,
}


class _Options(TypedDict, total=False):
    blocks: BlocksName
    accumulate: AccumulateName
    transpose: bool
    updatable: bool
    compress: bool
    threads: int
    expected_products: int
    vectors: int


def read_matrix(
    path: str | bytes | os.PathLike[Any] | IO[Any],
    device: object = None,
    *,
    dtype: object = None,
    triplets: int | tuple[int, int, int] | None = None,
    petsc_scalar: object = None,
    **options: Unpack[_Options],
) -> Matrix:
    """Reads a matrix, plain or compressed, from a path or an open file.

    The format is recognised by content: Matrix Market, Harwell-Boeing, Rutherford-Boeing, SciPy's
    .npz or PETSc's binary format. Bare triplets and edge lists need `triplets`: their first index,
    0 or 1, for the smallest square matrix, or (first index, rows, columns). `petsc_scalar` is the
    dtype of the PETSc that wrote a file, for when its bytes do not settle that.

    The dtype defaults to float64, or to complex128 for a complex file. The other arguments are
    those of `Matrix`. A bad file raises ValueError with the place and the cause.
    """
    reading = _native.Reading()
    if triplets is not None:
        reading.take_triplets(*_base_and_shape(triplets))
    if petsc_scalar is not None:
        named = _PROGRAMS_NAMES.get(str(petsc_scalar), petsc_scalar)
        reading.take_petsc_scalar(_PETSC_SCALARS[np.dtype(element_type(named)).name])
    return Matrix(_read_entries(path, dtype, reading), device, dtype=dtype, **options)


def mmread(
    path: str | bytes | os.PathLike[Any] | IO[Any],
    device: object = None,
    *,
    dtype: object = None,
    **options: Unpack[_Options],
) -> Matrix:
    """Reads a Matrix Market file, plain or compressed, from a path or an open file.

    The dtype defaults to float64, or to complex128 for a complex file. The other arguments are
    those of `Matrix`. A bad file raises ValueError with the line and the cause.
    """
    reading = _native.Reading()
    reading.take_only_matrix_market()
    return Matrix(_read_entries(path, dtype, reading), device, dtype=dtype, **options)


def _base_and_shape(triplets: int | tuple[int, int, int]) -> tuple[int, int, int]:
    numbers = tuple(triplets) if isinstance(triplets, (tuple, list)) else (triplets, 0, 0)
    # True would pass for 1, and settle the base by accident.
    if len(numbers) == 3 and not isinstance(numbers[0], (bool, np.bool_)):
        base, rows, cols = map(operator.index, numbers)
        if base in (0, 1) and 0 <= min(rows, cols) <= max(rows, cols) <= _LARGEST_DIMENSION:
            return base, rows, cols
    raise ValueError(
        f"triplets is {triplets!r}, but must be the first index, 0 or 1, "
        "or (first index, rows, columns)"
    )


def _read_entries(
    path: str | bytes | os.PathLike[Any] | IO[Any], dtype: object, reading: _native.Reading
) -> Entries:
    reading.single = dtype is not None and np.finfo(element_type(dtype)).bits == 32
    reading.handles_signals = threading.current_thread() is threading.main_thread()
    if hasattr(path, "read"):
        content = path.read()
        if isinstance(content, str):
            content = content.encode(errors="replace")
        name = str(getattr(path, "name", "the open file")).encode(errors="backslashreplace")
        csr, has_integers = _native.read_bytes(content, name, reading)
    else:
        # For Python's own errors, such as FileNotFoundError.
        os.stat(os.fspath(path))  # noqa: PTH116
        csr, has_integers = _native.read_file(os.fsencode(path), reading)
    if has_integers:
        check_integers_of_file(csr[-1])
    return Entries(NUMPY, _native.Form.csr, *csr)
