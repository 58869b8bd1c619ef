#!/usr/bin/env python3
"""Times `A @ x` from Python beside SciPy, CuPy and PyTorch, after checking every result.

With --vectors, x has that many columns, in C's order and in Fortran's.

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

    def seconds(self, repetitions: int) -> tuple[float, float]:
        ours, *theirs = median_seconds([self.ours, *self.theirs], repetitions)
        return ours, min(theirs)


def contests(a: bitspmv.Matrix, csr: Any, x: Any, device: str) -> Iterator[Contest]:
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
    if x.ndim == 2:
        roundings = roundings[:, None]
    tolerance = 2 * roundings / (1 - roundings) * (abs(csr) @ abs(x)) + np.finfo(x.dtype).tiny

    def check(product: Product, who: str) -> None:
        y = product.to_numpy(product.matrix @ product.x)
        if y.shape != expected.shape or not (abs(y - expected) <= tolerance).all():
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


def operands(csr: Any, widths: list[int]) -> Iterator[tuple[str, Any]]:
    """Each x, after what the report calls it."""
    generator = np.random.default_rng(1)
    for width in widths:
        x = generator.uniform(-1, 1, (csr.shape[1], width)).astype(csr.dtype)
        if width == 1:
            yield "1 vector", x[:, 0]
        else:
            yield f"{width} by rows", x
            yield f"{width} by columns", np.asfortranarray(x)


def run_cases(title: str, cases: list[Any], arguments: argparse.Namespace) -> None:
    print(f"\n{title}, times in µs")
    speedups: dict[str, dict[str, float]] = {}
    for case in cases:
        csr = load(case)
        a = bitspmv.Matrix(csr, arguments.device)
        for operand, x in operands(csr, arguments.vectors):
            check = checker(csr, x)
            line = f"{case.name:18} {operand:13}"
            for contest in contests(a, csr, x, arguments.device):
                check(contest.ours, f"{case.name}, {operand}: bitspmv")
                for product in contest.theirs:
                    check(product, f"{case.name}, {operand}: {contest.peer}")
                ours, theirs = contest.seconds(arguments.repetitions)
                of_case = speedups.setdefault(f"{operand} over {contest.peer}", {})
                of_case[case.name] = theirs / ours
                line += f" | bitspmv {ours * 1e6:8.1f} {contest.peer} {theirs * 1e6:8.1f}"
                line += f" {theirs / ours:5.2f}×"
            print(line, flush=True)
    for label, of_case in speedups.items():
        worst = min(of_case, key=of_case.__getitem__)
        mean = statistics.geometric_mean(of_case.values())
        print(f"{label}: geometric mean {mean:.2f}×, worst {of_case[worst]:.2f}× ({worst})")


def run_overhead(arguments: argparse.Namespace) -> None:
    print("\nthe whole call on a 1 × 1 matrix, in µs")
    csr, device = scipy.sparse.csr_array([[2.0]]), arguments.device
    for contest in contests(bitspmv.Matrix(csr, device), csr, np.ones(1), device):
        ours, theirs = contest.seconds(5 * arguments.repetitions)
        print(f"bitspmv {ours * 1e6:.2f}, {contest.peer} {theirs * 1e6:.2f}")


def parse_widths(text: str) -> list[int]:
    if not all(word.isdecimal() and int(word) > 0 for word in text.split(",")):
        raise argparse.ArgumentTypeError(f"{text!r} is no list of counts from 1 up, such as 3,8,33")
    return [int(word) for word in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help="files, folders or specs")
    parser.add_argument("--suite", action="append", default=[], help="small, large or own-values")
    parser.add_argument("--matrices", default="matrices", help="where the real matrices lie")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument(
        "--vectors", type=parse_widths, default=[1], metavar="LIST", help="such as 3,8,33"
    )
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
