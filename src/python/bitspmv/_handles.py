"""How an operator of PyTorch's, whose arguments are tensors and numbers, finds a matrix.

It is given a key, in a tensor on the CPU. Unlike a number, a tensor is not compiled into a graph,
so one graph serves many matrices. And the key's memory owns the matrix, which therefore lasts
until every backward pass that has saved the key is over.
"""

from __future__ import annotations

import os
import sys
import threading
import weakref

from ._libraries import Array
from ._stored import Stored
from ._twins import Twins


class Key(bytearray):
    stored: Stored
    twins: Twins
    # Whether the matrix has had new values since.
    is_stale = False


_KEYS: weakref.WeakValueDictionary[int, Key] = weakref.WeakValueDictionary()


class Handle:
    """A matrix and its views share one."""

    tensor: Array

    def __init__(self, stored: Stored) -> None:
        self.twins = Twins(stored)
        self._make_key(stored)

    def note_update(self) -> None:
        self._key.is_stale = True
        self._make_key(self._key.stored)

    def make_tensor(self) -> None:
        torch = sys.modules["torch"]
        # Autograd could not save a tensor that was made in inference mode.
        with torch.inference_mode(False):
            self.tensor = torch.frombuffer(self._key, dtype=torch.int64)

    def _make_key(self, stored: Stored) -> None:
        # Random, so that a graph which another process has saved finds no matrix of this one's.
        self._key = key = Key(os.urandom(8))
        key.stored, key.twins = stored, self.twins
        _KEYS[int.from_bytes(key, sys.byteorder, signed=True)] = key
        _HANDLES[id(self)] = self
        if _NEEDS_TENSORS.is_set():
            self.make_tensor()


_HANDLES: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()
_NEEDS_TENSORS = threading.Event()


def make_tensors() -> None:
    """For every handle, now and from now on: torch.compile could not make one when it needs it."""
    _NEEDS_TENSORS.set()
    for reference in _HANDLES.valuerefs():
        if (handle := reference()) is not None:
            handle.make_tensor()


def key_numbered(number: int) -> Key:
    try:
        return _KEYS[number]
    except KeyError:
        raise RuntimeError(
            "the bitspmv.Matrix that this graph was recorded with is gone, or has had new values"
        ) from None
