"""A Matrix in other libraries' solvers, beside the matrix that it was made from."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from places import Place, integers, laplacian, pattern

import bitspmv


def solve(solver, a, b, **options):
    steps = []
    x, status = solver(a, b, callback=lambda _: steps.append(1), **options)
    assert status == 0
    return x, len(steps)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_cg(dtype):
    m = laplacian()
    b = integers(m.shape[0], dtype)
    x, steps = solve(sla.cg, bitspmv.Matrix(m), b, atol=0)
    assert steps == solve(sla.cg, m, b, atol=0)[1]
    assert np.linalg.norm(m @ x - b) <= 1e-5 * np.linalg.norm(b)


def test_gmres_with_a_matrix_as_its_preconditioner():
    m = pattern(40, 40, "complex128") + 30 * sp.identity(40)
    a, b = bitspmv.Matrix(m), integers(40, "complex128")
    jacobi = bitspmv.Matrix(sp.diags(1 / a.diagonal()))
    x, _ = solve(sla.gmres, a, b, M=jacobi, atol=0, callback_type="pr_norm")
    assert np.linalg.norm(m @ x - b) <= 1e-5 * np.linalg.norm(b)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_lsqr(dtype, is_transposed):
    m, a = pattern(dtype=dtype), bitspmv.Matrix(pattern(dtype=dtype))
    if is_transposed:
        m, a = m.T, a.T
    b = integers(m.shape[0], dtype)
    x = sla.lsqr(a, b, atol=1e-13, btol=1e-13, iter_lim=200)[0]
    np.testing.assert_allclose(x, np.linalg.lstsq(m.toarray(), b, rcond=None)[0], atol=1e-8)


def test_eigsh_and_svds():
    m = laplacian() + sp.diags(np.arange(144.0))
    a, largest = bitspmv.Matrix(m), np.linalg.eigvalsh(m.toarray())[-3:]
    np.testing.assert_allclose(np.sort(sla.eigsh(a, k=3)[0]), largest)
    np.testing.assert_allclose(np.sort(sla.svds(a, k=3)[1]), largest)


def test_cupy_cg():
    place = Place("cupy", "cuda")
    from cupyx.scipy.sparse.linalg import cg

    m = laplacian()
    b = integers(m.shape[0])
    x, steps = solve(cg, place.matrix(m), place.array(b))
    assert steps == solve(cg, place.sparse(m), place.array(b))[1]
    assert np.linalg.norm(m @ x.get() - b) <= 1e-5 * np.linalg.norm(b)
