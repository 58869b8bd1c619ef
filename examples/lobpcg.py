#!/usr/bin/env python3
"""The lowest modes of a rectangular membrane, by SciPy's LOBPCG or, with `cuda`, by CuPy's."""

import importlib
import sys

import numpy as np
import scipy.sparse as sp

import bitspmv

WIDTH, HEIGHT, MODES = 30, 23, 4


def second_difference(points: int) -> sp.dia_matrix:
    return sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(points, points))


def main(device: str = "cpu") -> None:
    xp = importlib.import_module("numpy" if device == "cpu" else "cupy")
    package = "scipy" if device == "cpu" else "cupyx.scipy"
    linalg = importlib.import_module(f"{package}.sparse.linalg")

    laplacian = sp.kronsum(second_difference(WIDTH), second_difference(HEIGHT))
    a = bitspmv.Matrix(laplacian, device, vectors=MODES)
    start = xp.asarray(np.random.default_rng(0).normal(size=(a.shape[0], MODES)))
    # Each iteration reads the matrix once for all the modes.
    values, _ = linalg.lobpcg(a, start, largest=False, tol=1e-6, maxiter=500)

    found = sorted(values.tolist())
    across, down = (2 - 2 * np.cos(np.pi * np.arange(1, n + 1) / (n + 1)) for n in (WIDTH, HEIGHT))
    exact = np.sort(np.add.outer(across, down), axis=None)[:MODES]
    print(f"eigenvalues {np.round(found, 6)}, exactly {exact.round(6)}")
    if not np.allclose(found, exact):
        sys.exit("they differ")


if __name__ == "__main__":
    main(*sys.argv[1:])
