"""A pickled matrix is a dictionary of sorted CSR arrays and options. Every later release must load
every version of it. It holds plain Python objects alone, since one NumPy may not load another's
arrays."""

from __future__ import annotations

import warnings
from dataclasses import asdict
from typing import Any

import numpy as np

from . import _native
from ._devices import choose_device, device_name
from ._entries import Entries
from ._libraries import NUMPY, Array, library_named
from ._stored import Options, Stored

# Version 2 adds the options expected_products and vectors, and version 3 a view's scale.
VERSION = 3


def save(stored: Stored) -> dict[str, Any]:
    csr = stored.export()
    options, has_lost_order = stored.options_of_a_copy()
    return {
        "version": VERSION,
        "shape": csr.shape,
        "offsets": _packed(csr.outer),
        "columns": _packed(csr.inner),
        "values": _packed(csr.values),
        "device": device_name(stored.gpu),
        "library": stored.library.module_name,
        "options": asdict(options),
        "lost_order": has_lost_order,
    }


def load(state: dict[str, Any]) -> Stored:
    if state["version"] > VERSION:
        raise ValueError(
            f"the matrix was pickled in format {state['version']} by a later bitspmv; "
            f"bitspmv {_native.version} reads up to {VERSION}"
        )
    arrays = (np.frombuffer(*state[name]) for name in ("offsets", "columns", "values"))
    csr = Entries(NUMPY, _native.Form.csr, state["shape"], *arrays)
    dtype = csr.values.dtype.newbyteorder("=")
    stored = Stored(csr, dtype, _present_device(state["device"]), Options(**state["options"]))
    stored.has_lost_order = state["lost_order"]
    try:
        library = library_named(state["library"])
    except ImportError:
        return stored
    if library.can_be_on(stored.gpu):
        stored.library = stored.last_library = library
    return stored


def _packed(array: Array) -> tuple[bytes, str]:
    return array.tobytes(), array.dtype.str


def _present_device(name: str) -> int | None:
    gpu = choose_device(name, None)
    if gpu is None or gpu < _native.gpu_count():
        return gpu
    instead = 0 if _native.gpu_count() > 0 else None
    message = f"there is no {name}, so the matrix is loaded on {device_name(instead)}"
    warnings.warn(message, stacklevel=4)
    return instead
