"""A place is an array library on a device. Tests write their data in NumPy and SciPy."""

import os
import tracemalloc
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
import scipy.sparse as sp

import bitspmv

DTYPES = ["float32", "float64", "complex64", "complex128"]
# Each makes the same of a Matrix and of SciPy's.
VIEWS = {
    "plain": lambda a: a,
    "transpose": lambda a: a.transpose(),
    "conjugate": lambda a: a.conj(),
    "adjoint": lambda a: a.T.conj(),
    "scaled": lambda a: -a / 4,
    "complex_scale": lambda a: ((2 - 1j) * a).conj().T * 3,
}


def skip_or_fail(reason, variable):
    if os.environ.get(variable) == "1":
        pytest.fail(f"{reason}, and {variable} is 1")
    pytest.skip(reason)


def need_gpu():
    if bitspmv.gpu_count() == 0:
        skip_or_fail("there is no GPU", "BITSPMV_REQUIRE_GPU")


def need(module):
    try:
        return __import__(module)
    except ImportError:
        return skip_or_fail(f"{module} is not installed", f"BITSPMV_REQUIRE_{module.upper()}")


@dataclass
class Place:
    library: str
    device: str

    def __post_init__(self):
        if self.device == "cuda":
            need_gpu()
        self.xp = need(self.library)
        self.kind = self.xp.Tensor if self.library == "torch" else self.xp.ndarray

    def array(self, data):
        if self.library == "torch":
            return self.xp.from_numpy(np.array(data)).to(self.device)
        return self.xp.array(data)

    def host(self, array):
        assert type(array) is self.kind
        if self.library == "torch":
            assert array.device.type == self.device
            return array.numpy(force=True)
        return array.get() if self.library == "cupy" else array

    def sparse(self, m):
        """The same arrays in this library's matrix, unsorted and with duplicates as they are."""
        if self.library == "numpy":
            return m
        data = self.array(m.data)
        if self.library == "cupy":
            import cupyx.scipy.sparse

            make = getattr(cupyx.scipy.sparse, f"{m.format}_matrix")
            if m.format == "coo":
                return make((data, (self.array(m.row), self.array(m.col))), shape=m.shape)
            return make((data, self.array(m.indices), self.array(m.indptr)), shape=m.shape)
        make = getattr(self.xp, f"sparse_{m.format}_tensor")
        indices = [np.stack([m.row, m.col])] if m.format == "coo" else [m.indptr, m.indices]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return make(*map(self.array, indices), data, m.shape, check_invariants=False)

    def matrix(self, m, **options):
        return bitspmv.Matrix(self.sparse(m), **options)


def integers(shape, dtype="float64", seed=0):
    """Small and not zero, so that sums are exact in any order and no entry can go missing."""
    generator = np.random.default_rng(seed)
    real, imaginary = (generator.choice([-4, -3, -2, -1, 1, 2, 3, 4], shape) for _ in range(2))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def pattern(rows=23, cols=17, dtype="float64"):
    """It has an empty row and a full one."""
    kept = np.random.default_rng(1).random((rows, cols)) < 0.3
    kept[2:3] = False
    kept[5:6] = True
    return sp.csr_array(integers((rows, cols), dtype, 2) * kept)


def untidy(dtype="float64"):
    """COO in no order, with duplicates."""
    generator = np.random.default_rng(3)
    places = (generator.integers(0, 23, 300), generator.integers(0, 17, 300))
    return sp.coo_array((abs(integers(300)).astype(dtype), places), shape=(23, 17))


def laplacian(side=12):
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sp.csr_array(sp.kronsum(line, line))


def peak_bytes(place, work):
    if place.library == "numpy":
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak
    if place.library == "cupy":
        pool = place.xp.cuda.MemoryPool()
        with place.xp.cuda.using_allocator(pool.malloc):
            work()
        return pool.total_bytes()
    profiler = place.xp.profiler
    with profiler.profile(activities=[profiler.ProfilerActivity.CPU], profile_memory=True) as run:
        work()
    used = (max(e.self_cpu_memory_usage, e.self_device_memory_usage) for e in run.events())
    return sum(size for size in used if size > 0)


def assert_same(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(actual, expected)
