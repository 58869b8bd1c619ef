"""What a two-dimensional x means.

Here its columns are the vectors. From SciPy 1.18 on, `LinearOperator.matvec` takes a batch of
shape (..., n), whose rows are, and hands it to the same methods. An n × n array may be either, so
only the caller tells them apart.
"""

from __future__ import annotations

from types import FrameType

from ._libraries import Shape
from ._warnings import warn

# CuPy has its LinearOperator under the same name in cupyx.
_SCIPYS_MODULE = "scipy.sparse.linalg._interface"
_BATCH_METHODS = ("matvec", "rmatvec", "_matvec", "_rmatvec", "_shared_matvec")
_MOST_WRAPPERS = 4


def _is_scipys(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).endswith(_SCIPYS_MODULE)


def _was_passed_on(x: object, caller: FrameType | None) -> bool:
    """Whether x is the very array that SciPy gave a function of the user's as a batch."""
    for _ in range(_MOST_WRAPPERS + 1):
        if caller is None:
            break
        if _is_scipys(caller):
            return caller.f_code.co_name in _BATCH_METHODS and caller.f_locals.get("x") is x
        caller = caller.f_back
    return False


def is_stack(x_shape: Shape, size: int, caller: FrameType | None) -> bool:
    """Whether SciPy's `matmat` has passed on an array of shape (..., n, k)."""
    if len(x_shape) < 3 or x_shape[-2] != size or caller is None:
        return False
    return _is_scipys(caller) and caller.f_code.co_name == "_matmat"


def is_batch(
    x: object, x_shape: Shape, size: int, caller: FrameType | None, is_matvec: bool
) -> bool:
    """`size` is a vector's, and `caller` has called one of Matrix's methods."""
    if x_shape[-1] != size or x_shape == (size, 1):
        return False
    if caller is not None and _is_scipys(caller):
        return caller.f_code.co_name in ("_matvec", "_rmatvec")
    if _was_passed_on(x, caller):
        return True
    # The caller may be a function that passes on what it has made of a batch.
    if is_matvec and x_shape == (size, size) and size > 1:
        warn(
            f"x has shape {x_shape}, and its columns are taken as the vectors, while SciPy's "
            "LinearOperator means its rows; write A @ x or A.H @ x for the columns, and "
            "(A @ x.T).T or (A.H @ x.T).T for the rows",
            UserWarning,
        )
    return False
