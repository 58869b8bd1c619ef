"""The two operators that PyTorch's dispatcher knows, with their rules for fake tensors and vmap.

    multiply(x, values, key, …)         op(A)·x, with `values` in place of A's own if given
    pattern_gradient(left, right, …)    left·rightᴴ at A's entries, in the order of its values

Each one's derivatives consist of the two. The dense arguments have two dimensions and the result's
type, and the results are contiguous.
"""

from __future__ import annotations

from typing import Any

import torch

from ._dtypes import ELEMENT_TYPES, DType
from ._handles import key_numbered
from ._libraries import Array, pytorch
from ._native import ValueType
from ._operator import Operator
from ._products import multiply_block
from ._stored import Stored

# A graph's replay would not read the key, and so would go on with the matrix that it recorded.
_TAGS = (torch.Tag.pt2_compliant_tag, torch.Tag.cudagraph_unsafe)
torch.library.define(
    "bitspmv::multiply",
    "(Tensor x, Tensor? values, Tensor key, SymInt rows, bool transposed, bool conjugated)"
    " -> Tensor",
    tags=_TAGS,
)
torch.library.define(
    "bitspmv::pattern_gradient",
    "(Tensor left, Tensor right, Tensor key, SymInt entries) -> Tensor",
    tags=_TAGS,
)
MULTIPLY = torch.ops.bitspmv.multiply.default
PATTERN_GRADIENT = torch.ops.bitspmv.pattern_gradient.default
_LIBRARY = pytorch()


def _checked(stored: Stored, array: Array, name: str, shape: Any, dtype: DType) -> Array:
    """C++ gets addresses, and anybody can call an operator."""
    stored.check_device(_LIBRARY, array, name)
    if array.shape != shape:
        raise ValueError(f"{name} has shape {tuple(array.shape)}, but must have {shape}")
    if dtype not in ELEMENT_TYPES or _LIBRARY.dtype_of(array) != dtype:
        raise TypeError(f"{name} has dtype {array.dtype}, which the operator cannot work in")
    return _LIBRARY.plain(array, dtype)


def _multiply(
    x: Array, values: Array | None, key: Array, rows: int, transposed: bool, conjugated: bool
) -> Array:
    found, dtype = key_numbered(key.item()), _LIBRARY.dtype_of(x)
    stored = found.stored
    x = _checked(stored, x, "x", (stored.shape[not transposed], x.shape[-1]), dtype)
    if values is None:
        if found.is_stale:
            raise RuntimeError(
                "update_values has changed the matrix since the forward pass, so the gradient "
                "would be wrong; with_values() keeps several sets of values"
            )
        return multiply_block(Operator(stored, None, transposed, conjugated), _LIBRARY, x)
    values = _checked(stored, values, "values", (stored.value_count,), dtype)
    with found.twins.holding(_LIBRARY, values, dtype) as twin:
        return multiply_block(Operator(twin, None, transposed, conjugated), _LIBRARY, x)


def _pattern_gradient(left: Array, right: Array, key: Array, entries: int) -> Array:
    found, dtype, width = key_numbered(key.item()), _LIBRARY.dtype_of(left), left.shape[-1]
    stored = found.stored
    left = _checked(stored, left, "left", (stored.shape[0], width), dtype)
    right = _checked(stored, right, "right", (stored.shape[1], width), dtype)
    rows, columns = found.twins.coordinates
    result = left.new_empty(len(rows))
    if stored.gpu is not None:
        # Their memory must outlast the kernel, even if the matrix does not.
        for indices in (rows, columns):
            indices.record_stream(torch.cuda.current_stream(stored.gpu))
    stored.engine.pattern_gradient(
        len(rows),
        rows.data_ptr(),
        columns.data_ptr(),
        width,
        left.data_ptr(),
        right.data_ptr(),
        result.data_ptr(),
        ValueType[dtype.name],
        stored.options.threads,
        _LIBRARY.stream(stored.gpu),
        _LIBRARY.shares_openmp,
    )
    return result


def _fake_multiply(x: Array, values: Array | None, key: Array, rows: int, *flags: bool) -> Array:
    return x.new_empty((rows, x.shape[1]))


def _fake_pattern_gradient(left: Array, right: Array, key: Array, entries: int) -> Array:
    return left.new_empty(entries)


def _one_by_one(operator: Any, count: int, shape: Any, dims: Any, *arguments: Any) -> Array:
    """The results, each of that shape, along a new first dimension."""
    if count == 0:
        return arguments[0].new_empty((0, *shape))
    results = []
    for i in range(count):
        pairs = zip(arguments, dims, strict=True)
        results.append(operator(*(a if dim is None else a.select(dim, i) for a, dim in pairs)))
    return torch.stack(results)


def _map_multiply(info: Any, dims: Any, x: Array, *rest: Any) -> tuple[Array, int]:
    rows = rest[2]
    if dims[1] is not None:
        width = x.shape[1 if dims[0] == 2 else -1]
        return _one_by_one(MULTIPLY, info.batch_size, (rows, width), dims, x, *rest), 0
    # The batch becomes more columns of one product.
    x = x.movedim(dims[0], 1)
    return MULTIPLY(x.flatten(1), *rest).view(rows, *x.shape[1:]), 1


def _map_pattern_gradient(info: Any, dims: Any, *arguments: Any) -> tuple[Array, int]:
    return _one_by_one(PATTERN_GRADIENT, info.batch_size, arguments[-1:], dims, *arguments), 0


for _name, _kernel, _fake, _rule in (
    ("bitspmv::multiply", _multiply, _fake_multiply, _map_multiply),
    ("bitspmv::pattern_gradient", _pattern_gradient, _fake_pattern_gradient, _map_pattern_gradient),
):
    torch.library.impl(_name, ("cpu", "cuda"), torch.compiler.disable(_kernel))
    torch.library.register_fake(_name, _fake)
    torch.library.register_vmap(_name, _rule)
