"""What check-install asks of a wheel: `use_wheel.py MODULE...` imports those, in that order."""

import importlib
import io
import lzma
import sys
from pathlib import Path

import numpy as np

modules = {name: importlib.import_module(name) for name in sys.argv[1:]}
xp = modules.get("torch", np)

# Large enough for several threads, and packed in a way that needs libarchive.
SIZE = 100_000
lines = ["%%MatrixMarket matrix coordinate real symmetric", f"{SIZE} {SIZE} {2 * SIZE - 1}"]
lines += [f"{i} {i} 4" for i in range(1, SIZE + 1)] + [f"{i + 1} {i} -1" for i in range(1, SIZE)]
packed = lzma.compress("\n".join([*lines, ""]).encode(), preset=0)
a = modules["bitspmv"].read_matrix(io.BytesIO(packed), threads=2)

# Conjugate gradients, where the library's threads take turns with the package's.
solution = xp.cos(xp.arange(SIZE, dtype=xp.float64))
b = 4 * solution
b[1:] -= solution[:-1]
b[:-1] -= solution[1:]
x, r, p = 0 * b, b, b
for _ in range(25):
    q, curvature = a.multiply_dot(p)
    x = x + (r @ r) / curvature * p
    before, (r, norm) = r @ r, a.residual(x, b)
    if norm < 1e-9:
        break
    p = r + norm**2 / before * p
assert abs(x - solution).max() < 1e-9

loaded = {Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines()}
for library in ("libarchive", "libgomp"):
    folders = {path.parent.name for path in loaded if path.name.startswith(library)}
    assert "bitspmv.libs" in folders, f"{library} comes from {folders}"
