"""How the columns of a two-dimensional array lie in memory."""

from __future__ import annotations

from typing import TypeAlias

from ._dtypes import DType
from ._libraries import Array, Library, Shape
from ._native import Order

# Address, order, and stride in elements, as in C++'s DenseView.
Layout: TypeAlias = tuple[int, Order, int]


def is_one_vector(array: Array) -> bool:
    return bool(array.ndim == 1 or array.shape[1] == 1)


def is_by_columns(library: Library, array: Array) -> bool:
    """Whether it has several columns, and is nearer to Fortran's order than to C's."""
    if is_one_vector(array):
        return False
    down, across = library.strides(array)
    return 0 < abs(down) < abs(across)


def empty(library: Library, shape: Shape, dtype: DType, gpu: int | None, by_columns: bool) -> Array:
    if by_columns:
        return library.empty(shape[::-1], dtype, gpu).T
    return library.empty(shape, dtype, gpu)


def packed(library: Library, array: Array, dtype: DType) -> Array:
    """`library.plain(array, dtype)`, but in the array's own order."""
    if is_by_columns(library, array):
        return library.plain(array.T, dtype).T
    return library.plain(array, dtype)


def layout_of(library: Library, array: Array) -> Layout | None:
    """None if C++ cannot take the array as it lies."""
    rows, cols = array.shape
    if rows == 0 or cols == 0:
        return 0, Order.row_major, 0
    if not library.is_readable(array):
        return None
    size = library.dtype_of(array).itemsize
    down, across = library.strides(array)
    if across == size:
        order, length, step = Order.row_major, cols, down if rows > 1 else cols * size
    elif down == size or rows == 1:
        order, length, step = Order.column_major, rows, across
    else:
        return None
    if step % size != 0 or step < length * size:
        return None
    return library.address(array), order, step // size
