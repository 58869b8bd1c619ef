"""Other libraries' sparse matrices, taken apart into their arrays."""

from __future__ import annotations

import copy
import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._dtypes import DType
from ._libraries import NUMPY, Array, Library, library_named, library_of
from ._losses import converted
from ._native import Form
from ._warnings import warn

_INDEX_TYPES = (np.dtype("int32"), np.dtype("int64"))


@dataclass(frozen=True)
class Entries:
    library: Library
    form: Form
    shape: tuple[int, int]
    outer: Array  # the offsets, or for COO the rows
    inner: Array
    values: Array

    @property
    def gpu(self) -> int | None:
        return self.library.gpu_of(self.values)

    def plain(self, dtype: DType) -> Entries:
        """The same in arrays that the C++ library can read."""
        return replace(
            self,
            outer=self._plain_indices(self.outer),
            inner=self._plain_indices(self.inner),
            values=converted(self.library, self.values, dtype, "m"),
        )

    def on_host(self) -> Entries:
        arrays = map(self.library.to_numpy, (self.outer, self.inner, self.values))
        return Entries(NUMPY, self.form, self.shape, *arrays)

    def pattern(self) -> Pattern:
        indices = (self._plain_indices(array) for array in (self.outer, self.inner))
        outer, inner = (self.library.copy(i, self.library.dtype_of(i)) for i in indices)
        # The copies are whole on return, whichever stream reads them.
        self.library.to_numpy(outer[:1])
        return Pattern(self.library, self.form, self.shape, outer, inner)

    def _plain_indices(self, indices: Array) -> Array:
        dtype = self.library.dtype_of(indices)
        if dtype.kind not in "iu":
            raise TypeError(f"m has indices of dtype {dtype}, but they must be integers")
        return self.library.plain(indices, dtype if dtype in _INDEX_TYPES else _INDEX_TYPES[1])


@dataclass(frozen=True)
class Pattern:
    """Where each of a matrix's given values went."""

    library: Library
    form: Form
    shape: tuple[int, int]
    outer: Array
    inner: Array

    def values_of(self, entries: Entries) -> Array:
        if not (
            (entries.form, entries.shape) == (self.form, self.shape)
            and self._are_equal(self.outer, entries.outer)
            and self._are_equal(self.inner, entries.inner)
        ):
            raise ValueError(
                "the new values are in a matrix whose format, pattern or order of entries differs "
                "from the one that this was built from; build a new Matrix"
            )
        return entries.values

    def is_sorted_csr(self) -> bool:
        """Whether the values were in the order of an export."""
        if self.form is not Form.csr:
            return False
        offsets, columns = map(self.library.to_numpy, (self.outer, self.inner))
        falls = np.flatnonzero(columns[1:] <= columns[:-1]) + 1
        return bool(np.isin(falls, offsets).all())

    def coordinates(self) -> tuple[Array, Array]:
        """Each value's row and column, in NumPy's int32."""
        outer, inner = map(self.library.to_numpy, (self.outer, self.inner))
        if self.form is not Form.coo:
            outer = np.repeat(np.arange(len(outer) - 1, dtype=np.int32), np.diff(outer))
        rows, columns = (inner, outer) if self.form is Form.csc else (outer, inner)
        return rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)

    def with_zeros(self, dtype: DType) -> Entries:
        gpu = self.library.gpu_of(self.inner)
        zeros = self.library.empty(self.inner.shape, dtype, gpu)
        with self.library.using(gpu):
            zeros[...] = 0
        return Entries(self.library, self.form, self.shape, self.outer, self.inner, zeros)

    def _are_equal(self, ours: Array, theirs: Array) -> bool:
        library, gpu = library_of(theirs), self.library.gpu_of(ours)
        if library is not self.library or library.gpu_of(theirs) != gpu:
            return np.array_equal(self.library.to_numpy(ours), library.to_numpy(theirs))
        with library.using(gpu):
            return bool(len(ours) == len(theirs) and (ours == theirs).all())


def _scipy_like_library(m: Any) -> Library | None:
    for module_name, library_name in (("scipy.sparse", "numpy"), ("cupyx.scipy.sparse", "cupy")):
        if module_name in sys.modules and sys.modules[module_name].issparse(m):
            return library_named(library_name)
    return None


def is_sparse(m: Any) -> bool:
    return _scipy_like_library(m) is not None or _is_sparse_tensor(m)


def _is_sparse_tensor(m: Any) -> bool:
    return library_of(m).module_name == "torch" and str(m.layout).startswith("torch.sparse")


def entries_of(m: Any) -> Entries:
    if isinstance(m, Entries):
        return m
    if (library := _scipy_like_library(m)) is not None:
        return _checked(_from_scipy_like(m, library))
    if _is_sparse_tensor(m):
        return _checked(_from_tensor(m, library_of(m)))
    kind = "a dense tensor" if library_of(m).module_name == "torch" else type(m).__name__
    raise TypeError(
        f"m must be a sparse matrix or array of SciPy or CuPy, or a sparse tensor, not {kind}"
    )


def _shape_of(m: Any) -> tuple[int, int]:
    if len(m.shape) != 2:
        raise ValueError(f"m has shape {tuple(m.shape)}, but must have two dimensions")
    return int(m.shape[0]), int(m.shape[1])


def _from_scipy_like(m: Any, library: Library) -> Entries:
    shape = _shape_of(m)
    if not m.dtype.isnative and m.format not in ("csr", "csc", "coo"):
        m = _in_native_byte_order(m)
    # Unlike tocsr(), this keeps the order of a block matrix's data.
    if m.format in ("coo", "bsr"):
        m = m.tocoo(copy=False)
        return Entries(library, Form.coo, shape, m.row, m.col, m.data)
    if m.format != "csc":
        m = m.tocsr()
    # SciPy allows unused room at the end.
    return Entries(library, Form[m.format], shape, m.indptr, m.indices[: m.nnz], m.data[: m.nnz])


def _in_native_byte_order(m: Any) -> Any:
    """SciPy's conversions refuse any other order, and so does its astype()."""
    native, dtype = copy.copy(m), m.dtype.newbyteorder("=")
    if m.format in ("lil", "dok"):
        native.dtype = dtype
    else:
        native.data = m.data.astype(dtype)
    return native


def _from_tensor(m: Any, library: Library) -> Entries:
    shape = _shape_of(m)
    layout = str(m.layout)
    if m.dense_dim() != 0:
        raise ValueError("m has a dense dimension, but both must be sparse")
    if library.needs_gradient(m):
        message = "the sparse tensor requires a gradient, which bitspmv loses; detach() it"
        warn(message, UserWarning)
    m = m.detach()
    if layout == "torch.sparse_csr":
        return Entries(library, Form.csr, shape, m.crow_indices(), m.col_indices(), m.values())
    if layout == "torch.sparse_csc":
        return Entries(library, Form.csc, shape, m.ccol_indices(), m.row_indices(), m.values())
    if layout == "torch.sparse_coo":
        # indices() and values() refuse a tensor that is not coalesced.
        return Entries(library, Form.coo, shape, m._indices()[0], m._indices()[1], m._values())
    raise TypeError(f"m has the layout {layout}; convert it with .to_sparse_coo()")


def _checked(entries: Entries) -> Entries:
    """A matrix's arrays can be replaced by anything after it was made."""
    for array in (entries.outer, entries.inner, entries.values):
        entries.library.accept(array, "m")
        if array.ndim != 1 or entries.library.gpu_of(array) != entries.gpu:
            raise ValueError("m's indices and values must be vectors, and on one device")
    return entries
