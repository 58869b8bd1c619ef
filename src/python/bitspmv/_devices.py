"""Inside the package a device is a GPU's number, or None for the CPU."""

from __future__ import annotations

import re

CURRENT_GPU = -1


def device_name(gpu: int | None) -> str:
    return "cpu" if gpu is None else f"cuda:{gpu}"


def choose_device(device: object, source: int | None) -> int | None:
    """The device that the user's argument names, for data that is on `source`."""
    if device is None:
        return source
    # CuPy's devices have an id, and PyTorch's print as their names.
    name = device_name(device.id) if hasattr(device, "id") else str(device)
    if name in ("cpu", "cpu:0"):
        return None
    if name == "cuda":
        return CURRENT_GPU if source is None else source
    if numbered := re.fullmatch(r"cuda:([0-9]{1,6})", name):
        return int(numbered[1])
    raise ValueError(f"device is {device!r}, but must be 'cpu', 'cuda' or 'cuda:N'")
