"""Matrix Market files."""

from __future__ import annotations

import os
from typing import IO, TYPE_CHECKING, Any, TypedDict

import numpy as np

from . import _native
from ._dtypes import element_type
from ._entries import Entries
from ._libraries import NUMPY
from ._matrix import AccumulateName, BlocksName, Matrix

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Options(TypedDict, total=False):
    blocks: BlocksName
    accumulate: AccumulateName
    transpose: bool
    updatable: bool
    compress: bool
    threads: int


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
    single = dtype is not None and np.finfo(element_type(dtype)).bits == 32
    if hasattr(path, "read"):
        content = path.read()
        if isinstance(content, str):
            content = content.encode(errors="replace")
        name = str(getattr(path, "name", "the open file")).encode(errors="backslashreplace")
        csr = _native.read_bytes(content, name, single)
    else:
        # For Python's own errors, such as FileNotFoundError.
        os.stat(os.fspath(path))  # noqa: PTH116
        csr = _native.read_file(os.fsencode(path), single)
    return Matrix(Entries(NUMPY, _native.Form.csr, *csr), device, dtype=dtype, **options)
