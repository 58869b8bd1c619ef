"""A Matrix, as it is, in every function of SciPy's and CuPy's sparse.linalg."""

import inspect
import pickle

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from numpy.testing import assert_allclose
from places import Place, assert_same, integers, laplacian, pattern

import bitspmv

# Symmetric and positive definite, with eigenvalues that lie well apart.
M = sp.csr_array(laplacian(7) + sp.diags(np.arange(49.0)))
DENSE, B = M.toarray(), integers(49)
EIGENVALUES = np.linalg.eigvalsh(DENSE)

SOLVERS = ["bicg", "bicgstab", "cg", "cgs", "gcrotmk", "gmres", "lgmres", "minres", "qmr", "tfqmr"]
SOLVERS += ["lsmr", "lsqr"]
NEED_ENTRIES = {
    **dict.fromkeys(["expm", "factorized", "inv", "is_sptriangular", "norm"], ()),
    **dict.fromkeys(["spbandwidth", "spilu", "splu"], ()),
    **dict.fromkeys(["spsolve", "spsolve_triangular"], (B,)),
    "matrix_power": (2,),
}
OTHERS = {"aslinearoperator", "eigs", "eigsh", "expm_multiply", "funm_multiply_krylov", "lobpcg"}
OTHERS |= {"onenormest", "svds"}


@pytest.fixture
def widths(monkeypatch):
    """The number of vectors in each product that reaches the package."""
    seen, apply = [], bitspmv._matrix.apply

    def counting(a, x, *rest):
        seen.append(x.shape[1] if x.ndim == 2 else 1)
        return apply(a, x, *rest)

    monkeypatch.setattr(bitspmv._matrix, "apply", counting)
    return seen


def test_these_are_all_of_scipys_functions():
    functions = {name for name in sla.__all__ if inspect.isfunction(getattr(sla, name))}
    assert functions - {*SOLVERS, *NEED_ENTRIES, *OTHERS} == {"use_solver"}


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("c", [1, 2.5, 1 + 0.25j])
def test_solvers(name, c):
    if isinstance(c, complex) and name in ("cg", "minres"):
        c = abs(c)
    ours, theirs = (getattr(sla, name)(c * a, c * B)[0] for a in (bitspmv.Matrix(M), M))
    assert_allclose(ours, theirs, atol=1e-5)
    assert_allclose(ours, np.linalg.solve(DENSE, B), atol=1e-2)


@pytest.mark.parametrize("name", NEED_ENTRIES)
def test_functions_that_need_the_entries_name_tocsr(name):
    with pytest.raises(TypeError, match=r"tocsr\(\)"):
        getattr(sla, name)(bitspmv.Matrix(M), *NEED_ENTRIES[name])


@pytest.mark.parametrize("name", ["eigs", "eigsh"])
def test_arpack(name):
    solve, a, twice = getattr(sla, name), bitspmv.Matrix(M), bitspmv.Matrix(2 * sp.identity(49))
    assert_allclose(np.sort(solve(a, k=3)[0].real), EIGENVALUES[-3:])
    assert_allclose(np.sort(solve(a, k=3, M=twice)[0].real), EIGENVALUES[-3:] / 2)
    assert_allclose(solve(a, k=1, sigma=0, tol=1e-6)[0].real, EIGENVALUES[0], rtol=1e-5)


@pytest.mark.filterwarnings("ignore:The problem size")
@pytest.mark.parametrize("vectors", [4, 20])
def test_lobpcg(vectors, widths):
    a, jacobi = bitspmv.Matrix(M), bitspmv.Matrix(sp.diags(1 / M.diagonal()))
    start = np.random.default_rng(0).normal(size=(49, vectors))
    values = sla.lobpcg(a, start, M=jacobi, largest=False, tol=1e-6, maxiter=200)[0]
    assert_allclose(values, EIGENVALUES[:vectors])
    assert widths[0] >= vectors


@pytest.mark.parametrize("solver", ["arpack", "lobpcg", "propack"])
def test_svds(solver, widths):
    m = M[:, :40] * (1 + 1j)
    values = sla.svds(bitspmv.Matrix(m), k=3, solver=solver, maxiter=200, random_state=0)[1]
    assert_allclose(np.sort(values), np.linalg.svd(m.toarray())[1][2::-1], rtol=1e-6)
    assert solver == "propack" or 3 in widths


def test_onenormest(widths):
    assert sla.onenormest(bitspmv.Matrix(M), t=3) == abs(DENSE).sum(axis=0).max()
    assert set(widths) == {3}


@pytest.mark.parametrize("c", [-0.1, 0.1j])
def test_expm_multiply(c, widths):
    a, block = c * bitspmv.Matrix(M), integers((49, 5))
    exponential = scipy.linalg.expm(c * DENSE)
    assert_allclose(sla.expm_multiply(a, block, traceA=a.trace()), exponential @ block)
    assert widths[-1] == 5
    path = sla.expm_multiply(a, B, start=0, stop=1, num=3, traceA=a.trace())
    assert_allclose(path[-1], exponential @ B)
    with pytest.warns(UserWarning, match="Trace of LinearOperator"):
        assert_allclose(sla.expm_multiply(a, B), exponential @ B)


def test_funm_multiply_krylov():
    actual = sla.funm_multiply_krylov(scipy.linalg.expm, bitspmv.Matrix(M), B, t=-0.1)
    assert_allclose(actual, scipy.linalg.expm(-0.1 * DENSE) @ B, atol=1e-6)


def test_linear_operators(widths):
    m, x = pattern(17, 17, "complex128"), integers((17, 3))
    a, other = bitspmv.Matrix(m), sla.aslinearoperator(m.T)
    wrapped = pickle.loads(pickle.dumps(sla.aslinearoperator(a)))
    assert isinstance(wrapped, sla.LinearOperator)
    for operator, expected in [
        (wrapped, m),
        (wrapped.H, m.conj().T),
        (wrapped @ other, m @ m.T),
        (a + other, m + m.T),
        (a - other, m - m.T),
        (other + a, m + m.T),
        (other - a, m.T - m),
    ]:
        assert_same(operator @ x, expected @ x)
    assert set(widths) == {3}


def test_everybody_else_is_told_the_true_class():
    a = bitspmv.Matrix(M)
    assert a.__class__ is bitspmv.Matrix
    assert not sp.issparse(a) and not isinstance(a, sla.LinearOperator)


@pytest.fixture
def cupys():
    place = Place("cupy", "cuda")
    import cupyx.scipy.sparse.linalg

    return cupyx.scipy.sparse.linalg, place.matrix(M), place.array


@pytest.mark.parametrize("name", ["bicgstab", "cg", "cgs", "gmres", "lsmr", "minres"])
def test_cupys_solvers(cupys, name):
    linalg, a, array = cupys
    x = getattr(linalg, name)(2 * a, array(2 * B))[0]
    assert_allclose(x.get(), np.linalg.solve(DENSE, B), atol=1e-2)


def test_cupys_eigensolvers(cupys, widths):
    linalg, a, array = cupys
    start = array(np.random.default_rng(0).normal(size=(49, 4)))
    values = linalg.lobpcg(a, start, tol=1e-6, maxiter=200)[0]
    assert_allclose(np.sort(values.get()), EIGENVALUES[-4:])
    assert widths[0] == 4
    assert_allclose(np.sort(linalg.eigsh(a, k=3)[0].get()), EIGENVALUES[-3:])
    assert_allclose(np.sort(linalg.svds(a, k=3)[1].get()), EIGENVALUES[-3:])
    difference = a - linalg.aslinearoperator(2 * a)
    assert_same((difference @ array(B)).get(), -M @ B)


@pytest.mark.parametrize(
    "name",
    [
        "factorized",
        "lsqr",
        "matrix_power",
        "norm",
        "spilu",
        "splu",
        "spsolve",
        "spsolve_triangular",
    ],
)
def test_cupys_functions_that_need_the_entries_name_tocsr(cupys, name):
    linalg, a, array = cupys
    rest = (array(B),) if "solve" in name or name == "lsqr" else NEED_ENTRIES[name]
    with pytest.raises(TypeError, match=r"tocsr\(\)"):
        getattr(linalg, name)(a, *rest)
