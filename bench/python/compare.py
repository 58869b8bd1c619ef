#!/usr/bin/env python3
"""Times `A @ x` from Python beside SciPy, CuPy and PyTorch, after checking every result.

It needs a build with -DBITSPMV_PYTHON=ON, whose python/ folder must be on PYTHONPATH.
"""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import math
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import bitspmv_cases
import numpy as np
import scipy.sparse

import bitspmv

SAMPLE_SECONDS = 0.005


@dataclass
class Product:
    matrix: Any
    x: Any
    to_numpy: Callable[[Any], Any] = np.asarray
    wait: Callable[[], None] = lambda: None

    def seconds(self, calls: int) -> float:
        matrix, x = self.matrix, self.x
        self.wait()
        start = time.perf_counter()
        for _ in range(calls):
            matrix @ x
        self.wait()
        return (time.perf_counter() - start) / calls


@dataclass
class Contest:
    """Both sides get the peer's own vectors, and the peer counts with its fastest form."""

    peer: str
    ours: Product
    theirs: list[Product]


def contests(csr: Any, x: Any, device: str) -> Iterator[Contest]:
    a = bitspmv.Matrix(csr, device)
    if device == "cpu":
        yield Contest("SciPy", Product(a, x), [Product(csr, x)])
    elif importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        theirs = importlib.import_module("cupyx.scipy.sparse").csr_matrix(csr)
        rest = (cupy.asarray(x), cupy.asnumpy, cupy.cuda.Device().synchronize)
        yield Contest("CuPy", Product(a, *rest), [Product(theirs, *rest)])
    if importlib.util.find_spec("torch"):
        yield torch_contest(a, csr, x, device)


def torch_contest(a: bitspmv.Matrix, csr: Any, x: Any, device: str) -> Contest:
    torch = importlib.import_module("torch")
    offsets, columns, values, vector = (
        torch.from_numpy(array).to(device) for array in (csr.indptr, csr.indices, csr.data, x)
    )
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    rest = (vector, lambda y: y.numpy(force=True), wait)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        forms = [
            torch.sparse_csr_tensor(offsets.to(index), columns.to(index), values, csr.shape)
            for index in (torch.int32, torch.int64)
        ]
    return Contest("PyTorch", Product(a, *rest), [Product(form, *rest) for form in forms])


def checker(csr: Any, x: Any) -> Callable[[Product, str], None]:
    """Two results that each meet the error bound differ by at most twice that."""
    expected = csr @ x
    roundings = (np.diff(csr.indptr) + 2) * np.finfo(x.dtype).eps / 2
    if x.dtype.kind == "c":
        roundings *= 2 * math.sqrt(2)
    tolerance = 2 * roundings / (1 - roundings) * (abs(csr) @ abs(x)) + np.finfo(x.dtype).tiny

    def check(product: Product, who: str) -> None:
        y = product.to_numpy(product.matrix @ product.x)
        if not (abs(y - expected) <= tolerance).all():
            sys.exit(f"{who} and SciPy differ by more than the error bound allows")

    return check


def median_seconds(products: list[Product], repetitions: int) -> list[float]:
    counts = [math.ceil(SAMPLE_SECONDS / product.seconds(3)) for product in products]
    rounds = [list(map(Product.seconds, products, counts)) for _ in range(repetitions)]
    return [statistics.median(samples) for samples in zip(*rounds, strict=True)]


def load(case: Any) -> Any:
    shape, offsets, columns, values = case.load()
    # SciPy would widen the columns to match 64-bit offsets.
    return scipy.sparse.csr_array((values, columns, offsets.astype(np.int32)), shape=shape)


def run_cases(title: str, cases: list[Any], arguments: argparse.Namespace) -> None:
    print(f"\n{title}, times in µs")
    speedups: dict[str, dict[str, float]] = {}
    for case in cases:
        csr = load(case)
        x = np.random.default_rng(1).uniform(-1, 1, csr.shape[1]).astype(csr.dtype)
        check = checker(csr, x)
        line = f"{case.name:18}"
        for contest in contests(csr, x, arguments.device):
            check(contest.ours, f"{case.name}: bitspmv")
            for product in contest.theirs:
                check(product, f"{case.name}: {contest.peer}")
            ours, *theirs = median_seconds([contest.ours, *contest.theirs], arguments.repetitions)
            speedups.setdefault(contest.peer, {})[case.name] = speedup = min(theirs) / ours
            line += f" | bitspmv {ours * 1e6:8.1f} {contest.peer} {min(theirs) * 1e6:8.1f}"
            line += f" {speedup:5.2f}×"
        print(line, flush=True)
    for peer, of_case in speedups.items():
        worst = min(of_case, key=of_case.__getitem__)
        mean = statistics.geometric_mean(of_case.values())
        print(f"over {peer}: geometric mean {mean:.2f}×, worst {of_case[worst]:.2f}× ({worst})")


def run_overhead(arguments: argparse.Namespace) -> None:
    print("\nthe whole call on a 1 × 1 matrix, in µs")
    for contest in contests(scipy.sparse.csr_array([[2.0]]), np.ones(1), arguments.device):
        ours, *theirs = median_seconds([contest.ours, *contest.theirs], 5 * arguments.repetitions)
        print(f"bitspmv {ours * 1e6:.2f}, {contest.peer} {min(theirs) * 1e6:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help="files, folders or specs")
    parser.add_argument("--suite", action="append", default=[], help="small, large or own-values")
    parser.add_argument("--matrices", default="matrices", help="where the real matrices lie")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--half-size", action="store_true")
    parser.add_argument("--repetitions", type=int, default=9)
    arguments = parser.parse_args()
    try:
        run_overhead(arguments)
        if arguments.inputs:
            run_cases("inputs", bitspmv_cases.inputs(arguments.inputs), arguments)
        for name in arguments.suite:
            cases = bitspmv_cases.suite(name, arguments.matrices, arguments.half_size)
            run_cases(name, cases, arguments)
    except (RuntimeError, ValueError) as error:
        parser.exit(2, f"{error}\n")
    loaded = [
        name for name in ("bitspmv", "numpy", "scipy", "cupy", "torch") if name in sys.modules
    ]
    versions = ", ".join(f"{name} {sys.modules[name].__version__}" for name in loaded)
    print(f"\n{arguments.device}, {len(os.sched_getaffinity(0))} cores; {versions}")


if __name__ == "__main__":
    main()
