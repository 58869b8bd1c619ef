"""Products with other values than the matrix's own.

A twin is a second matrix with the same pattern. Each product gives it the values first, so any
number of sets of values can be in use at once, and the matrix itself never changes.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from ._dtypes import DType
from ._libraries import Array, PyTorch, pytorch
from ._stored import Stored


class _Twin:
    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.lock = threading.Lock()
        self.last_stream: object = None
        _ALL.add(self)


_ALL: weakref.WeakSet[_Twin] = weakref.WeakSet()


def _unlock_all() -> None:
    """A forked child lacks the threads that held the locks."""
    for twin in _ALL:
        twin.lock = threading.Lock()


os.register_at_fork(after_in_child=_unlock_all)


class Twins:
    """An updatable matrix's twins, one for each type that has been asked for."""

    def __init__(self, original: Stored) -> None:
        self._original = original
        self._by_type: dict[DType, _Twin] = {}

    @contextmanager
    def holding(self, library: PyTorch, values: Array, dtype: DType) -> Iterator[Stored]:
        """A twin that has these values until the block ends."""
        gpu = self._original.gpu
        if (twin := self._by_type.get(dtype)) is None:
            if library.is_capturing(gpu):
                raise ValueError("run with_values' product once before you capture it")
            twin = self._by_type.setdefault(dtype, _Twin(self._original.twin(dtype)))
        values = library.plain(values, dtype)
        with twin.lock:
            if gpu is not None and not library.is_capturing(gpu):
                twin.last_stream = library.follow(twin.last_stream, gpu)
            twin.stored.library = twin.stored.last_library = library
            stream = library.stream(gpu)
            twin.stored.engine.update_values(library.address(values), len(values), stream)
            yield twin.stored

    @cached_property
    def coordinates(self) -> tuple[Array, Array]:
        """The row and the column of each value, as tensors on the matrix's device."""
        library, gpu = pytorch(), self._original.gpu
        if library.is_capturing(gpu):
            raise ValueError("run with_values' backward pass once before you capture it")
        rows, columns = self._original.updatable_pattern("with_values").coordinates()
        return library.from_numpy(rows, gpu), library.from_numpy(columns, gpu)
