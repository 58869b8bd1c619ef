"""How an operator of PyTorch's, whose arguments are tensors and numbers, finds a matrix.

It is given a key, in a tensor on the CPU. Unlike a number, a tensor is not compiled into a graph,
so one graph serves many matrices. And the key's memory owns the matrix, which therefore lasts
until every backward pass that has saved the key is over.
"""

from __future__ import annotations

import os
import weakref

import numpy as np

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

    def __init__(self, stored: Stored) -> None:
        self.twins = Twins(stored)
        self._make_key(stored)

    def note_update(self) -> None:
        self._key.is_stale = True
        self._make_key(self._key.stored)

    def _make_key(self, stored: Stored) -> None:
        # Random, so that a graph which another process has saved finds no matrix of this one's.
        self._key = key = Key(os.urandom(8))
        key.stored, key.twins = stored, self.twins
        array = np.frombuffer(key, np.int64)
        _KEYS[array.item()] = key
        self.array = array


def key_numbered(number: int) -> Key:
    try:
        return _KEYS[number]
    except KeyError:
        raise RuntimeError(
            "the bitspmv.Matrix that this graph was recorded with is gone, or has had new values"
        ) from None
