#!/usr/bin/env python3
"""Times whole workloads with a bitspmv.Matrix and with the library's own CSR, on the same data.

    network   a training step of a two-layer graph network, in PyTorch and fp32
    lobpcg    SciPy's LOBPCG on the CPU or CuPy's on a GPU, in fp64, and its products alone

The results are compared first. It needs a build with -DBITSPMV_PYTHON=ON, whose python/
folder must be on PYTHONPATH.
"""

from __future__ import annotations

import argparse
import importlib
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import bitspmv_cases
import numpy as np
from compare import load

import bitspmv

Work = Callable[[], Any]
LOBPCG_ITERATIONS = 10


def median_ms(works: dict[str, Work], wait: Work, repetitions: int) -> dict[str, float]:
    """They take turns, after one round that does not count."""
    samples: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(repetitions + 1):
        for name, work in works.items():
            wait()
            start = time.perf_counter()
            work()
            wait()
            samples[name].append(1e3 * (time.perf_counter() - start))
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


def report(title: str, times: dict[str, float]) -> None:
    ours = times["bitspmv"]
    others = [
        f"{name} {ms:.3f} ({ms / ours:.2f}×)" for name, ms in times.items() if name != "bitspmv"
    ]
    print(f"  {title}: bitspmv {ours:.3f} ms; {'; '.join(others)}", flush=True)


def require_close(ours: Any, theirs: Any, tolerance: float, what: str) -> None:
    if not float(abs(ours - theirs).max()) <= tolerance * float(abs(theirs).max()):
        sys.exit(f"the two results for {what} differ")


def with_kept_transpose(torch: Any, tensor: Any) -> Callable[[Any], Any]:
    """What a careful user writes, since PyTorch's own backward pass transposes at every step."""
    transpose = tensor.t().to_sparse_csr()

    class Product(torch.autograd.Function):  # type: ignore[misc]
        @staticmethod
        def forward(ctx: Any, x: Any) -> Any:
            return tensor @ x

        @staticmethod
        def backward(ctx: Any, of_y: Any) -> Any:
            return transpose @ of_y

    product: Callable[[Any], Any] = Product.apply
    return product


def run_network(csr: Any, device: str, features: int, repetitions: int) -> None:
    torch = importlib.import_module("torch")
    torch.manual_seed(0)
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    offsets, columns, values = (
        torch.from_numpy(array).to(device) for array in (csr.indptr, csr.indices, csr.data)
    )
    # The mean over a node's neighbours, with a weight for each.
    counts = offsets.diff()
    values = (0.5 + torch.rand(len(values), device=device)) / counts.repeat_interleave(counts)
    wide, narrow = (
        torch.sparse_csr_tensor(offsets.to(index), columns.to(index), values, csr.shape)
        for index in (torch.int64, torch.int32)
    )
    a = bitspmv.Matrix(narrow)
    x = torch.randn(csr.shape[0], features, device=device)
    target = torch.randn_like(x)
    first, second = (torch.nn.Linear(features, features, device=device) for _ in range(2))
    # Its steps have no length, so that every one does the same work on the same numbers.
    optimizer = torch.optim.SGD([*first.parameters(), *second.parameters()], lr=0)

    def step(product: Callable[[Any], Any]) -> Any:
        optimizer.zero_grad()
        y = product(second(torch.relu(product(first(x)))))
        torch.nn.functional.mse_loss(y, target).backward()
        optimizer.step()
        return first.weight.grad

    kept = with_kept_transpose(torch, narrow)
    steps: dict[str, Work] = {
        "bitspmv": lambda: step(a.dot),
        "int64": lambda: step(wide.matmul),
        "int32": lambda: step(narrow.matmul),
        "kept transpose": lambda: step(kept),
    }
    for name, work in steps.items():
        require_close(steps["bitspmv"](), work(), 1e-2, f"the network's gradient with {name}")
    report("training step", median_ms(steps, wait, repetitions))
    forward: dict[str, Work] = {"bitspmv": lambda: a @ x, "int32": lambda: narrow @ x}
    report("one product", median_ms(forward, wait, repetitions))

    y = bitspmv.Matrix(narrow, updatable=True).with_values(values.requires_grad_()) @ x
    pattern = narrow.detach()
    sampled: dict[str, Work] = {
        "bitspmv": lambda: torch.autograd.grad(y, values, target, retain_graph=True)[0],
        "sampled_addmm": lambda: torch.sparse.sampled_addmm(pattern, target, x.T, beta=0).values(),
    }
    require_close(sampled["bitspmv"](), sampled["sampled_addmm"](), 1e-4, "the values' gradient")
    report("the values' gradient", median_ms(sampled, wait, repetitions))


def run_lobpcg(csr: Any, device: str, vectors: int, repetitions: int) -> None:
    xp = importlib.import_module("cupy" if device == "cuda" else "numpy")
    package = "cupyx.scipy.sparse" if device == "cuda" else "scipy.sparse"
    linalg = importlib.import_module(f"{package}.linalg")
    wait = xp.cuda.Device().synchronize if device == "cuda" else lambda: None
    theirs = importlib.import_module(package).csr_matrix(csr)
    matrices = {"bitspmv": bitspmv.Matrix(theirs), "CSR": theirs}
    start = xp.asarray(np.random.default_rng(0).normal(size=(csr.shape[0], vectors)))

    def solve(a: Any) -> Any:
        return linalg.lobpcg(a, start.copy(), largest=False, tol=1e-300, maxiter=LOBPCG_ITERATIONS)[
            0
        ]

    def solve_with(product: Callable[[Any], Any]) -> Any:
        return solve(linalg.LinearOperator(csr.shape, product, matmat=product, dtype=csr.dtype))

    # Two results that each meet the error bound differ by at most this, times |A|·|x|.
    roundings = xp.asarray((np.diff(csr.indptr) + 2.0)[:, None]) * np.finfo(csr.dtype).eps
    sizes = importlib.import_module(package).csr_matrix(abs(csr))

    def checked(x: Any) -> Any:
        y = matrices["bitspmv"] @ x
        if not (abs(y - theirs @ x) <= roundings * (sizes @ abs(x))).all():
            sys.exit("the two results for a product differ by more than the error bound allows")
        return y

    def ms_of_products(a: Any) -> list[float]:
        """Through the wrapper that CuPy's lobpcg makes of a matrix."""
        operator, times = linalg.aslinearoperator(a), []

        def product(x: Any) -> Any:
            wait()
            began = time.perf_counter()
            y = operator.matmat(x)
            wait()
            times.append(1e3 * (time.perf_counter() - began))
            return y

        solve_with(product)
        return times

    # Far from convergence the iterates amplify rounding errors, so each product is compared.
    ours, expected = solve_with(checked), solve(theirs)
    print(f"  the eigenvalues differ by {float(abs(ours / expected - 1).max()):.0e} of their size")
    solves: dict[str, Work] = {name: partial(solve, a) for name, a in matrices.items()}
    report(f"{LOBPCG_ITERATIONS} iterations", median_ms(solves, wait, repetitions))
    rounds = [{name: ms_of_products(a) for name, a in matrices.items()} for _ in range(repetitions)]
    counts = " and ".join(str(len(times)) for times in rounds[0].values())
    medians = {name: statistics.median(sum(one[name]) for one in rounds) for name in matrices}
    report(f"their {counts} products", medians)


def main() -> None:
    workloads = {"network": (run_network, 64), "lobpcg": (run_lobpcg, 8)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workload", choices=workloads)
    parser.add_argument("inputs", nargs="+", help="square matrices: files, folders or specs")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--vectors", type=int, help="default: 64 features, or 8 eigenvectors")
    parser.add_argument("--repetitions", type=int, default=7)
    arguments = parser.parse_args()
    run, vectors = workloads[arguments.workload]
    # PyTorch's sparse tensors are in beta, and LOBPCG is stopped early.
    warnings.simplefilter("ignore", UserWarning)
    for case in bitspmv_cases.inputs(arguments.inputs):
        csr = load(case)
        print(f"{case.name}: {csr.shape[0]} rows, {csr.nnz} entries", flush=True)
        run(csr, arguments.device, arguments.vectors or vectors, arguments.repetitions)


if __name__ == "__main__":
    main()
