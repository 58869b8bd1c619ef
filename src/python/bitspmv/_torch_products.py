"""Products that PyTorch sees. Importing this module registers the operators."""

from __future__ import annotations

import numpy as np
import torch

from ._arguments import product_shape
from ._dtypes import matrix_type, promote
from ._handles import make_tensors
from ._libraries import Array, pytorch
from ._operator import Operator
from ._stored import Stored
from ._torch_gradients import multiply

make_tensors()


def product(a: Operator, x: Array) -> Array:
    """a·x. torch.compile traces this function, and takes the next one whole."""
    assert a.handle is not None
    stored, key = a.stored, a.handle.tensor
    flags = (a.transposed, a.conjugated)
    y = _unscaled(x, a.values, key, *a.shape, stored.device, stored.dtype_name, *flags)
    return y if a.scale == 1 else y * a.scale


def _unscaled(
    x: Array,
    values: Array | None,
    key: Array,
    rows: int,
    cols: int,
    device: str,
    dtype_name: str,
    transposed: bool,
    conjugated: bool,
) -> Array:
    library = pytorch()
    _check_place(x, "x", device)
    product_shape((rows, cols), x.shape)
    held = np.dtype(dtype_name) if values is None else matrix_type(library.dtype_of(values), None)
    # Autograd brings each gradient back to its tensor's own type.
    dtype = library.torch_dtype(promote(held, library.dtype_of(x), "x"))
    values = None if values is None else values.to(dtype)
    columns = x.to(dtype) if x.ndim == 2 else x.to(dtype).unsqueeze(1)
    y = multiply(columns, values, key, rows, transposed, conjugated)
    return y if x.ndim == 2 else y.squeeze(1)


torch.compiler.allow_in_graph(_unscaled)


def check_values(stored: Stored, values: Array) -> None:
    _check_place(values, "values", stored.device)
    stored.check_value_count(values.shape)


def _check_place(tensor: Array, name: str, device: str) -> None:
    if tensor.layout != torch.strided:
        raise TypeError(f"{name} must be a dense tensor, not {tensor.layout}")
    if tensor.device != torch.device(device):
        raise ValueError(
            f"{name} is a PyTorch tensor on {tensor.device}, but the matrix is on {device}"
        )
