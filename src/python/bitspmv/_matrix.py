"""The public class."""

from __future__ import annotations

import importlib
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import (
    Any,
    Literal,
    Protocol,
    SupportsComplex,
    SupportsFloat,
    TypeAlias,
    TypeVar,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from . import _pickling
from ._arguments import accept_input
from ._devices import choose_device, device_name
from ._dtypes import matrix_type
from ._entries import Entries, entries_of
from ._libraries import NUMPY, library_of
from ._native import Blocks, Form
from ._products import apply, multiply, operator_of
from ._relax import relax
from ._stored import Options, Stored


class _Dense(Protocol):
    """What CuPy's arrays and PyTorch's tensors have, and sparse matrices lack."""

    def __dlpack_device__(self) -> Any: ...


Vectors = TypeVar("Vectors", bound=_Dense)
NumPyVectors: TypeAlias = NDArray[Any] | Sequence[Any]
Number: TypeAlias = complex | SupportsComplex | SupportsFloat
BlocksName: TypeAlias = Literal["auto", "tile", "band", "segment"]
AccumulateName: TypeAlias = Literal["segmented", "atomic"]


class Matrix:
    """A sparse matrix in bitmap-blocked form, on the CPU or on one GPU. It owns a copy of `m`.

    Args:
        m: A sparse matrix or array of SciPy or CuPy, a sparse PyTorch tensor, or a Matrix.
        device: "cpu", "cuda" or "cuda:N". By default, where `m` is.
        dtype: float32, float64, complex64 or complex128. By default `m`'s; float64 for integers.
        blocks: One kind of block for all rows, or "auto" to let the planner choose.
        accumulate: "segmented" gives the same bits on every run. "atomic" does not, but
            multiplies by the transpose without a second copy.
        transpose: Build that second copy now, not in the first transposed product.
        updatable: Allow `update_values`. It turns `compress` off.
        compress: Store the values in fewer bytes where that loses nothing.
        threads: For building and for products on the CPU; 0 follows OpenMP.
        expected_products: How many products will follow. The build takes only the steps that pay
            within that many.
        vectors: Make scratch for that many columns of x now, not in the first such product.
    """

    # Pickles name the class, and must not name a private module.
    __module__ = "bitspmv"
    # Makes NumPy and CuPy leave `x @ A` to this class.
    __array_ufunc__ = None

    def __init__(
        self,
        m: object,
        device: object = None,
        *,
        dtype: object = None,
        blocks: BlocksName = "auto",
        accumulate: AccumulateName = "segmented",
        transpose: bool = False,
        updatable: bool = False,
        compress: bool = True,
        threads: int = 0,
        expected_products: int = 1000,
        vectors: int = 1,
    ) -> None:
        entries = m._entries() if isinstance(m, Matrix) else entries_of(m)
        gpu = choose_device(device, m._stored.gpu if isinstance(m, Matrix) else entries.gpu)
        held = matrix_type(entries.library.dtype_of(entries.values), dtype)
        switches = (bool(transpose), bool(updatable), bool(compress))
        counts = (
            operator.index(threads),
            operator.index(expected_products),
            operator.index(vectors),
        )
        options = Options(str(blocks), str(accumulate), *switches, *counts)
        if isinstance(m, Matrix) and m._transposed and updatable:
            # New values come in the order of tocsr().
            entries = Matrix(entries)._entries()
        self._look_at(Stored(entries, held, gpu, options), transposed=False, conjugated=False)

    def _look_at(self, stored: Stored, transposed: bool, conjugated: bool) -> None:
        is_complex = stored.dtype.kind == "c"
        self._stored = stored
        self._transposed = transposed
        self._conjugated = conjugated and is_complex
        self._operator = operator_of(stored, transposed, self._conjugated)
        self._adjoint = operator_of(stored, not transposed, is_complex and not conjugated)

    def _view(self, transposed: bool, conjugated: bool) -> Matrix:
        view = object.__new__(Matrix)
        view._look_at(self._stored, transposed, conjugated)
        return view

    def _entries(self) -> Entries:
        csr = self._stored.export(NUMPY)
        values = csr.values.conj() if self._conjugated else csr.values
        form = Form.csc if self._transposed else Form.csr
        return replace(csr, form=form, shape=self.shape, values=values)

    @property
    def shape(self) -> tuple[int, int]:
        return self._operator.shape

    @property
    def ndim(self) -> int:
        return 2

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._stored.dtype

    @property
    def nnz(self) -> int:
        """The stored entries, with duplicates merged and stored zeros counted."""
        return self._stored.engine.entries()

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return device_name(self._stored.gpu)

    @property
    def T(self) -> Matrix:  # noqa: N802
        """The transpose, which shares this matrix's storage."""
        return self._view(not self._transposed, self._conjugated)

    @property
    def H(self) -> Matrix:  # noqa: N802
        """The conjugate transpose, which shares this matrix's storage."""
        return self._view(not self._transposed, not self._conjugated)

    @overload
    def __matmul__(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def __matmul__(self, x: Vectors, /) -> Vectors: ...
    def __matmul__(self, x: Any, /) -> Any:
        """A·x, for x of shape (n,) or (n, k). The result has x's kind of array and its order."""
        return apply(self._operator, x)

    dot = __matmul__

    @overload
    def matvec(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def matvec(self, x: Vectors, /) -> Vectors: ...
    def matvec(self, x: Any, /) -> Any:
        """A·x, as `A @ x`. A square x gives a warning, since SciPy would mean its rows."""
        return apply(self._operator, x, True)

    @overload
    def rmatvec(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def rmatvec(self, x: Vectors, /) -> Vectors: ...
    def rmatvec(self, x: Any, /) -> Any:
        """Aᴴ·x, as `A.H.matvec(x)`."""
        return apply(self._adjoint, x, True)

    @overload
    def __rmatmul__(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def __rmatmul__(self, x: Vectors, /) -> Vectors: ...
    def __rmatmul__(self, x: Any, /) -> Any:
        """x·A, for x of shape (m,) or (k, m)."""
        x = accept_input(self._stored, library_of(x), x, "x")
        if x.ndim not in (1, 2) or x.shape[-1] != self.shape[0]:
            raise ValueError(
                f"dimension mismatch: x has shape {tuple(x.shape)}, but from the left a matrix of "
                f"shape {self.shape} needs ({self.shape[0]},) or (k, {self.shape[0]})"
            )
        return self.T @ x if x.ndim == 1 else (self.T @ x.T).T

    @overload
    def multiply(
        self,
        x: NumPyVectors,
        out: NDArray[Any] | None = None,
        alpha: Number = 1.0,
        beta: Number = 0.0,
    ) -> NDArray[Any]: ...
    @overload
    def multiply(
        self, x: Vectors, out: Vectors | None = None, alpha: Number = 1.0, beta: Number = 0.0
    ) -> Vectors: ...
    def multiply(self, x: Any, out: Any = None, alpha: Any = 1.0, beta: Any = 0.0) -> Any:
        """Sets `out` to alpha·A·x + beta·out, and returns it. Without `out` it makes a new array.

        With beta = 0, `out` is not read. It must not overlap x.
        """
        return multiply(self._operator, x, out, alpha, beta)

    @overload
    def relax(
        self,
        x: NumPyVectors,
        out: NDArray[Any] | None = None,
        *,
        b: NumPyVectors | None = None,
        scale: NumPyVectors | None = None,
        alpha: Number = 1.0,
        beta: Number = 0.0,
        gamma: Number = 1.0,
    ) -> NDArray[Any]: ...
    @overload
    def relax(
        self,
        x: Vectors,
        out: Vectors | None = None,
        *,
        b: Vectors | None = None,
        scale: Vectors | None = None,
        alpha: Number = 1.0,
        beta: Number = 0.0,
        gamma: Number = 1.0,
    ) -> Vectors: ...
    def relax(
        self,
        x: Any,
        out: Any = None,
        *,
        b: Any = None,
        scale: Any = None,
        alpha: Any = 1.0,
        beta: Any = 0.0,
        gamma: Any = 1.0,
    ) -> Any:
        """Sets `out` to alpha * scale * (b - A @ x) + beta * out + gamma * x in one pass, and
        returns it: a sweep of Jacobi's or Chebyshev's method. Without `out` it makes a new array.

        A is square, and all vectors have shape (n,). By default `b` is 0 and `scale` is 1.
        `out` may be `b`, but must not overlap x or `scale`.
        """
        if self._transposed or self._conjugated:
            raise ValueError("relax takes no transposed view: build bitspmv.Matrix(view) for it")
        return relax(self._stored, x, out, b, scale, alpha, beta, gamma)

    def prepare_vectors(self, vectors: int) -> None:
        """Makes scratch for that many columns of x, unless there is enough.

        A product does so itself, except while a CUDA graph is being captured.
        """
        self._stored.prepare_vectors(operator.index(vectors))

    def update_values(self, values: object) -> None:
        """Gives a matrix that was built with `updatable=True` new values. Its views follow.

        `values` is a sparse matrix with just the indices that `m` had, which is checked; or a
        vector in the order that `m.data` had, which cannot be.
        """
        if self._transposed or self._conjugated:
            raise ValueError("update the matrix itself: its transpose and adjoint follow it")
        self._stored.update(values)

    def diagonal(self) -> Any:
        """A[i, i], as the kind of array that `m` had if that can be on this device; else NumPy."""
        diagonal = self._stored.diagonal()
        if not self._conjugated:
            return diagonal
        library = self._stored.library
        with library.using(self._stored.gpu):
            return library.plain(diagonal.conj(), self.dtype)

    def tocsr(self) -> Any:
        """The stored entries as a SciPy CSR array, with each row sorted."""
        sparse = importlib.import_module("scipy.sparse")
        entries = self._entries()
        make = sparse.csc_array if self._transposed else sparse.csr_array
        return make((entries.values, entries.inner, entries.outer), shape=self.shape).tocsr()

    def __repr__(self) -> str:
        engine = self._stored.engine
        parts = [f"{self.shape[0]}x{self.shape[1]} {self.dtype} on {self.device}"]
        parts.append(f"{self.nnz} {'entry' if self.nnz == 1 else 'entries'}")
        if kinds := [kind.name for kind in Blocks if engine.entries_in(kind) > 0]:
            parts.append(f"{' and '.join(kinds)} blocks")
            parts.append(f"{engine.stored_bytes() / self.nnz:.1f} bytes an entry")
        flags = {
            "transposed": self._transposed,
            "conjugated": self._conjugated,
            "updatable": self._stored.options.updatable,
        }
        parts += [name for name, is_set in flags.items() if is_set]
        return f"<bitspmv.Matrix {', '.join(parts)}>"

    def __getstate__(self) -> dict[str, Any]:
        view = {"transposed": self._transposed, "conjugated": self._conjugated}
        return _pickling.save(self._stored) | view

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._look_at(_pickling.load(state), state["transposed"], state["conjugated"])
