"""The public class."""

from __future__ import annotations

import copy as copying
import importlib
import operator
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import (
    Any,
    Literal,
    NoReturn,
    Protocol,
    SupportsComplex,
    SupportsFloat,
    TypeAlias,
    TypeVar,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from . import _fused, _pickling, _scipy, _torch_functions
from ._arguments import accept_input, accept_scale
from ._devices import choose_device
from ._dtypes import matrix_type
from ._entries import Entries, entries_of
from ._handles import Handle
from ._libraries import NUMPY, is_tensor, library_of
from ._native import Form
from ._operator import Operator
from ._products import apply, multiply
from ._stored import Options, Stored
from ._uncompiled import uncompiled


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
    # Python would otherwise iterate through __getitem__.
    __iter__ = None

    @uncompiled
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
        if isinstance(m, Matrix) and m._operator.transposed and updatable:
            # New values come in the order of tocsr().
            entries = Matrix(entries)._entries()
        stored = Stored(entries, held, gpu, options)
        self._look_at(Operator(stored, Handle(stored)))

    def _look_at(self, a: Operator) -> None:
        self._stored = a.stored
        self._operator = a
        self._adjoint = a.flipped(transposes=True, conjugates=True)

    @staticmethod
    def _of(a: Operator) -> Matrix:
        matrix = object.__new__(Matrix)
        matrix._look_at(a)
        return matrix

    def _entries(self) -> Entries:
        with self._operator.settled() as a:
            csr = a.stored.export(NUMPY)
        form = Form.csc if a.transposed else Form.csr
        return replace(csr, form=form, shape=a.shape, values=a.as_seen(csr.values))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return _scipy.class_for(sys._getframe().f_back, self)

    def _overrides_matvec(self) -> bool:
        methods = ((self.matvec, Matrix.matvec), (self.rmatvec, Matrix.rmatvec))
        return any(getattr(bound, "__func__", None) is not own for bound, own in methods)

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        raise _scipy.needs_entries("a NumPy function")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """NumPy and CuPy come here for `x @ A` and `c * A`, and SciPy for the conjugate."""
        if method == "__call__" and not options:
            is_first = inputs[0] is self
            if ufunc is np.conjugate:
                return self.conj()
            if ufunc is np.multiply:
                return self * inputs[1 if is_first else 0]
            if ufunc is np.matmul:
                return self @ inputs[1] if is_first else self.__rmatmul__(inputs[0])
        raise _scipy.needs_entries(f"NumPy's {ufunc.__name__}")

    @property
    def __torch_function__(self) -> Callable[..., Any]:
        return _torch_functions.handler()

    @property
    def shape(self) -> tuple[int, int]:
        return self._operator.shape

    @property
    def ndim(self) -> int:
        return 2

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._operator.dtype

    @property
    def nnz(self) -> int:
        """The stored entries, with duplicates merged and stored zeros counted."""
        return self._stored.engine.entries()

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return self._stored.device

    @property
    def nbytes(self) -> int:
        """The bytes of the blocks that it and its views share, without a transposed plan."""
        return int(self.plan["bytes"])

    @property
    def plan(self) -> dict[str, Any]:
        """What the planner made of the matrix, under the names of `bitspmv info --json`."""
        return self._stored.engine.plan()

    @property
    def T(self) -> Matrix:  # noqa: N802
        """The transpose, which shares this matrix's storage."""
        return Matrix._of(self._operator.flipped(transposes=True, conjugates=False))

    @property
    def H(self) -> Matrix:  # noqa: N802
        """The conjugate transpose, which shares this matrix's storage."""
        return Matrix._of(self._adjoint)

    def transpose(self, axes: Sequence[int] | None = None) -> Matrix:
        """As `A.T`."""
        if axes is not None and tuple(axes) != (1, 0):
            raise ValueError(f"axes is {axes}, but must be None or (1, 0)")
        return self.T

    def conj(self) -> Matrix:
        """The complex conjugate, which shares this matrix's storage."""
        return Matrix._of(self._operator.flipped(transposes=False, conjugates=True))

    def __mul__(self, c: Number, /) -> Matrix:
        """c·A, which shares this matrix's storage and keeps its precision."""
        return Matrix._of(self._operator.with_scale(self._operator.scale * accept_scale(c)))

    __rmul__ = __mul__

    def __truediv__(self, c: Number, /) -> Matrix:
        return Matrix._of(self._operator.with_scale(self._operator.scale / accept_scale(c)))

    def __neg__(self) -> Matrix:
        return self * -1

    def __add__(self, other: object, /) -> Any:
        """With a LinearOperator of SciPy's or CuPy's, it gives another."""
        return _scipy.beside(other, self, "a sum") + other

    __radd__ = __add__

    def __sub__(self, other: object, /) -> Any:
        return _scipy.beside(other, self, "a difference") - other

    def __rsub__(self, other: object, /) -> Any:
        return -self + other

    def __getitem__(self, index: object, /) -> NoReturn:
        raise _scipy.needs_entries("indexing")

    def __setitem__(self, index: object, value: object, /) -> NoReturn:
        raise _scipy.needs_entries("indexing")

    def with_values(self, values: Any) -> Matrix:
        """The same pattern with these values, which are given as for `update_values`. The matrix
        must be updatable, and does not change. The result has the values' dtype.

        With a dense tensor it is a view: each product reads the tensor, and gradients flow to it.
        With anything else it is a new matrix.
        """
        a = self._operator
        if a.is_view:
            raise ValueError("give the values first, as in A.with_values(values).T")
        a.stored.updatable_pattern("with_values")
        if is_tensor(values) and str(values.layout) == "torch.strided":
            from ._torch_products import check_values

            check_values(a.stored, values)
            return Matrix._of(Operator(a.stored, a.handle, values=values))
        return self._with_copied_values(values)

    @uncompiled
    def _with_copied_values(self, values: object) -> Matrix:
        stored = self._stored.with_values(values)
        return Matrix._of(Operator(stored, Handle(stored)))

    def copy(self) -> Matrix:
        """A new matrix with the same values and options."""
        return self.astype(self.dtype)

    @uncompiled
    def astype(self, dtype: object, *, copy: bool = True) -> Matrix:
        """A new matrix with the same options; or with `copy=False` this one, if it has the type."""
        wanted = matrix_type(self.dtype, dtype)
        if not copy and wanted == self.dtype:
            return self
        if self._operator.is_view:
            return Matrix(self, dtype=wanted, **asdict(self._stored.options))
        with self._operator.settled() as a:
            stored = a.stored.converted(wanted)
        return Matrix._of(Operator(stored, Handle(stored)))

    @overload
    def __matmul__(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def __matmul__(self, x: Vectors, /) -> Vectors: ...
    def __matmul__(self, x: Any, /) -> Any:
        """A·x, for x of shape (n,) or (n, k). The result has x's kind of array and its order."""
        return apply(self._operator, x, False)

    dot = __matmul__
    # As a LinearOperator can be called. SciPy's lobpcg does so for a small problem.
    __call__ = __matmul__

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
    def matmat(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def matmat(self, x: Vectors, /) -> Vectors: ...
    def matmat(self, x: Any, /) -> Any:
        """A·X, as `A @ X`."""
        return apply(self._operator, x, False)

    @overload
    def rmatmat(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def rmatmat(self, x: Vectors, /) -> Vectors: ...
    def rmatmat(self, x: Any, /) -> Any:
        """Aᴴ·X, as `A.H @ X`."""
        return apply(self._adjoint, x, False)

    @overload
    def __rmatmul__(self, x: NumPyVectors, /) -> NDArray[Any]: ...
    @overload
    def __rmatmul__(self, x: Vectors, /) -> Vectors: ...
    def __rmatmul__(self, x: Any, /) -> Any:
        """x·A, for x of shape (m,) or (k, m)."""
        if not is_tensor(x):
            x = accept_input(self._stored, library_of(x), x, "x")
        if x.ndim not in (1, 2) or x.shape[-1] != self.shape[0]:
            raise ValueError(
                f"dimension mismatch: x has shape {tuple(x.shape)}, but from the left a matrix of "
                f"shape {self.shape} needs ({self.shape[0]},) or (k, {self.shape[0]})"
            )
        transpose = self._operator.flipped(transposes=True, conjugates=False)
        return apply(transpose, x, False) if x.ndim == 1 else apply(transpose, x.T, False).T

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
    @uncompiled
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
        with self._operator.settled() as a:
            return _fused.relax(a, x, out, b, scale, alpha, beta, gamma)

    @overload
    def residual(
        self, x: NumPyVectors, b: NumPyVectors, out: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], np.floating[Any]]: ...
    @overload
    def residual(
        self, x: Vectors, b: Vectors, out: Vectors | None = None
    ) -> tuple[Vectors, Vectors]: ...
    @uncompiled
    def residual(self, x: Any, b: Any, out: Any = None) -> Any:
        """r = b - A @ x and its 2-norm, in one pass. r is `out` if given, which may be `b`.

        The norm is a scalar of x's library, so on a GPU the call does not wait.
        """
        with self._operator.settled() as a:
            return _fused.residual(a, x, b, out)

    @overload
    def multiply_dot(
        self,
        x: NumPyVectors,
        out: NDArray[Any] | None = None,
        alpha: Number = 1.0,
        beta: Number = 0.0,
    ) -> tuple[NDArray[Any], np.inexact[Any]]: ...
    @overload
    def multiply_dot(
        self, x: Vectors, out: Vectors | None = None, alpha: Number = 1.0, beta: Number = 0.0
    ) -> tuple[Vectors, Vectors]: ...
    @uncompiled
    def multiply_dot(self, x: Any, out: Any = None, alpha: Any = 1.0, beta: Any = 0.0) -> Any:
        """The y that `multiply` gives and xᴴ·y, in one pass, for a square matrix and one vector.

        The dot product is a scalar of x's library, so on a GPU the call does not wait.
        """
        with self._operator.settled() as a:
            return _fused.multiply_dot(a, x, out, alpha, beta)

    def prepare_vectors(self, vectors: int) -> None:
        """Makes scratch for that many columns of x, unless there is enough.

        A product does so itself, except while a CUDA graph is being captured.
        """
        self._stored.prepare_vectors(operator.index(vectors))

    @uncompiled
    def update_values(self, values: object) -> None:
        """Gives a matrix that was built with `updatable=True` new values. Its views follow.

        `values` is a sparse matrix with just the indices that `m` had, which is checked; or a
        vector in the order that `m.data` had, which cannot be.
        """
        a = self._operator
        if a.is_view or a.values is not None:
            raise ValueError("update the matrix itself: its transpose and other views follow it")
        assert a.handle is not None
        a.stored.update(values)
        a.handle.note_update()

    @uncompiled
    def diagonal(self) -> Any:
        """A[i, i], as the kind of array that `m` had if that can be on this device; else NumPy."""
        with self._operator.settled() as a:
            diagonal = a.stored.diagonal()
        if not a.is_view:
            return diagonal
        library = a.stored.library
        with library.using(a.stored.gpu):
            return library.plain(a.as_seen(diagonal), a.dtype)

    def trace(self) -> np.inexact[Any]:
        """The sum of the diagonal, as a NumPy scalar."""
        diagonal = self.diagonal()
        total: np.inexact[Any] = library_of(diagonal).to_numpy(diagonal).sum()
        return total

    @uncompiled
    def tocsr(self) -> Any:
        """The stored entries as a SciPy CSR array, with each row sorted."""
        sparse = importlib.import_module("scipy.sparse")
        entries = self._entries()
        make = sparse.csc_array if self._operator.transposed else sparse.csr_array
        return make((entries.values, entries.inner, entries.outer), shape=self.shape).tocsr()

    def __repr__(self) -> str:
        a = self._operator
        parts = [f"{self.shape[0]}x{self.shape[1]} {self.dtype} on {self.device}"]
        parts.append(f"{self.nnz} {'entry' if self.nnz == 1 else 'entries'}")
        if kinds := [kind for kind, share in self.plan["kinds"].items() if share["entries"] > 0]:
            parts.append(f"{' and '.join(kinds)} blocks")
            parts.append(f"{self.nbytes / self.nnz:.1f} bytes an entry")
        flags = {
            "transposed": a.transposed,
            "conjugated": a.conjugated,
            f"times {a.scale}": a.scale != 1,
            "with a tensor's values": a.values is not None,
            "updatable": a.stored.options.updatable and a.values is None,
        }
        parts += [name for name, is_set in flags.items() if is_set]
        return f"<bitspmv.Matrix {', '.join(parts)}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Matrix:
        a = self._operator
        if a.values is None:
            return copying.copy(self)
        # The copy of a model follows the copy of its parameter. The pattern never changes.
        values = copying.deepcopy(a.values, memo)
        return Matrix._of(Operator(a.stored, a.handle, a.transposed, a.conjugated, a.scale, values))

    def __getstate__(self) -> dict[str, Any]:
        with self._operator.settled() as a:
            view = {"transposed": a.transposed, "conjugated": a.conjugated, "scale": a.scale}
            return _pickling.save(a.stored) | view

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored = _pickling.load(state)
        view = (state["transposed"], state["conjugated"], state.get("scale", 1.0))
        self._look_at(Operator(stored, Handle(stored), *view))
