"""What a Matrix is, in terms of the storage that it shares with its views."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np

from ._dtypes import DType, matrix_type, promote
from ._handles import Handle
from ._libraries import Array, pytorch
from ._native import Op
from ._stored import Stored

_COMPLEX = np.dtype("complex64")
# Every element type holds the scales between these, so they need no check.
_LEAST_SCALE, _MOST_SCALE = 1e-37, 1e38


class Operator:
    """scale·op(A), where A has a tensor's `values` in place of its own if there is one.

    Only one that a user holds has a handle. torch.compile traces the making of views, so that uses
    plain Python alone.
    """

    def __init__(
        self,
        stored: Stored,
        handle: Handle | None,
        transposed: bool = False,
        conjugated: bool = False,
        scale: complex = 1.0,
        values: Array | None = None,
    ) -> None:
        conjugated = conjugated and (stored.is_complex if values is None else values.is_complex())
        self.stored = stored
        self.handle = handle
        self.transposed = transposed
        self.conjugated = conjugated
        self.scale = scale
        self.values = values
        self.shape = stored.shape[::-1] if transposed else stored.shape
        self.rows, self.cols = self.shape
        self.op = (Op.adjoint if conjugated else Op.transpose) if transposed else Op.none
        # The library has no op for that.
        self.only_conjugates = conjugated and not transposed
        # Whether a product is one call of the library, with the scale as its alpha.
        self.is_direct = (
            values is None
            and not self.only_conjugates
            and not isinstance(scale, complex)
            and _LEAST_SCALE < abs(scale) < _MOST_SCALE
        )
        self.is_plain = self.is_direct and scale == 1

    @property
    def dtype(self) -> DType:
        held = self.stored.dtype if self.values is None else self._values_type()
        return promote(held, _COMPLEX, "c") if isinstance(self.scale, complex) else held

    @property
    def is_view(self) -> bool:
        """Whether it is transposed, conjugated or scaled."""
        return self.transposed or self.conjugated or self.scale != 1

    def flipped(self, transposes: bool, conjugates: bool) -> Operator:
        scale = self.scale
        if conjugates and isinstance(scale, complex):
            scale = scale.conjugate()
        flags = (self.transposed != transposes, self.conjugated != conjugates)
        return Operator(self.stored, self.handle, *flags, scale, self.values)

    def with_scale(self, scale: complex) -> Operator:
        if isinstance(scale, complex) and scale.imag == 0:
            scale = scale.real
        flags = (self.transposed, self.conjugated)
        return Operator(self.stored, self.handle, *flags, scale, self.values)

    def over(self, stored: Stored, handle: Handle | None) -> Operator:
        """The same view of another matrix."""
        return Operator(stored, handle, self.transposed, self.conjugated, self.scale)

    def settled(self) -> AbstractContextManager[Operator]:
        """The same with no `values`, for work that autograd does not see."""
        return nullcontext(self) if self.values is None else self._over_twin()

    def as_seen(self, numbers: Array) -> Array:
        """The view's values, for some of the stored ones."""
        if self.conjugated:
            numbers = numbers.conj()
        return numbers if self.scale == 1 else numbers * self.scale

    @contextmanager
    def _over_twin(self) -> Iterator[Operator]:
        assert self.handle is not None
        library = pytorch()
        values = library.accept(self.values, "values")
        with self.handle.twins.holding(library, values, self._values_type()) as twin:
            yield self.over(twin, None)

    def _values_type(self) -> DType:
        return matrix_type(pytorch().dtype_of(self.values), None)
