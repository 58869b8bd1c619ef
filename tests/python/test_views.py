"""Scaled and conjugated views, new values, and the other members that SciPy's matrices have."""

import copy
import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from places import DTYPES, VIEWS, assert_same, integers, laplacian, pattern, untidy

import bitspmv


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_view_is_what_scipy_makes(place, dtype, view):
    m = pattern(dtype=dtype)
    a = place.matrix(m)
    ours, dense = VIEWS[view](a), VIEWS[view](m.toarray())
    assert ours._stored is a._stored
    assert (ours.shape, ours.dtype, ours.nnz) == (dense.shape, dense.dtype, m.nnz)
    rows, cols = dense.shape
    for columns in ((), (1,), (3,)):
        x, z = integers((cols, *columns), dtype), integers((rows, *columns), dtype)
        assert_same(place.host(ours @ place.array(x)), dense @ x)
        assert_same(place.host(place.array(z.T) @ ours), z.T @ dense)
        out = place.array(z.astype(dense.dtype))
        assert_same(place.host(ours.multiply(place.array(x), out, 2, 3)), 2 * dense @ x + 3 * z)
    assert_same(place.host(ours.matmat(place.array(x))), dense @ x)
    assert_same(place.host(ours.rmatmat(place.array(z))), dense.conj().T @ z)
    assert_same(place.host(ours.diagonal()), dense.diagonal())
    assert_same(ours.trace(), dense.trace())
    for same in (ours, bitspmv.Matrix(ours), pickle.loads(pickle.dumps(ours))):
        assert_same(same.tocsr().toarray(), dense)
    assert_same(ours.astype("complex128").tocsr().toarray(), dense.astype("complex128"))


def test_any_kind_of_number_scales_from_either_side(place):
    m, x = pattern(dtype="float32"), integers(17, "float32")
    a = place.matrix(m)
    for c in (2, 2.0, 2 + 0j, np.float64(2), np.int8(2), place.array(2.0)):
        for view in (c * a, a * c, 4 * a / c):
            assert_same(place.host(view @ place.array(x)), 2 * m @ x)
    assert_same(place.host(0 * a @ place.array(x)), 0 * m @ x)
    assert "times -2.0" in repr(-2 * a)


def test_a_view_follows_updates_and_takes_none():
    m = pattern()
    a = bitspmv.Matrix(m, updatable=True)
    view = -a
    a.update_values(2 * m)
    assert_same(view.tocsr().data, -2 * m.data)
    with pytest.raises(ValueError, match="update the matrix itself"):
        view.update_values(m)


def test_a_scale_beyond_the_type_warns():
    a = bitspmv.Matrix(sp.identity(2, "float32"))
    with pytest.warns(RuntimeWarning, match="the scale is 1e-60, which underflows float32"):
        assert (1e-60 * a @ np.ones(2, "float32")).tolist() == [0, 0]


def test_what_needs_the_entries_names_tocsr(place):
    a, x = place.matrix(pattern(17, 17)), place.array(np.ones(17))
    for call in (
        lambda: a[0],
        lambda: a[0, 1],
        lambda: a.__setitem__((0, 1), 2),
        lambda: a + a,
        lambda: a - 1,
        lambda: 1 - a,
        lambda: a * a,
        lambda: a * x,
        lambda: x * a,
        lambda: a / x,
        lambda: a @ a,
    ):
        with pytest.raises(TypeError, match=r"tocsr\(\)"):
            call()
    with pytest.raises(TypeError, match="must be a number, not str"):
        a * "2"
    with pytest.raises(ZeroDivisionError):
        a / 0
    with pytest.raises(ValueError, match="axes"):
        a.transpose((0, 1))


def test_astype_keeps_the_options_and_checks_the_cast(place):
    m = pattern()
    a = place.matrix(m, blocks="band", updatable=True)
    single = a.astype("float32")
    assert single.plan["kinds"]["band"]["entries"] == m.nnz
    single.update_values(2 * m.data)
    assert_same(place.host(single.diagonal()), 2 * m.diagonal().astype("float32"))
    a.copy().update_values(0 * m.data)
    assert_same(a.tocsr().data, m.data)
    assert a.astype(float, copy=False) is a is not a.astype(float)
    with pytest.raises(TypeError, match="cannot be stored as float64"):
        (1j * a).astype(float)
    with pytest.raises(TypeError, match="dtype is int32"):
        a.astype("int32")
    with pytest.raises(ValueError, match="built in another order"):
        place.matrix(untidy(), updatable=True).astype("float32").update_values(untidy().data)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_with_values_leaves_the_matrix_as_it_is(place, dtype):
    m, data, x = untidy(), integers(300, dtype), integers(17, dtype)
    a, new = place.matrix(m, updatable=True), sp.coo_array((data, (m.row, m.col)), shape=m.shape)
    for b in (a.with_values(place.array(data)), a.with_values(place.sparse(new))):
        assert b.dtype == dtype
        assert_same(place.host(b @ place.array(x)), new @ x)
        out = place.array(np.ones(23, dtype))
        assert_same(place.host((-b).multiply(place.array(x), out, beta=1)), 1 - new @ x)
        assert_same(place.host(b.diagonal()), new.diagonal())
        assert_same(copy.copy(b.H).tocsr().toarray(), new.toarray().conj().T)
    assert_same(a.tocsr().toarray(), m.toarray())
    with pytest.raises(ValueError, match="built from 300 values"):
        a.with_values(place.array(data[1:]))


def test_the_plan_and_its_bytes():
    m = laplacian(40)
    a = bitspmv.Matrix(m, blocks="band")
    nothing, band = {"rows": 0, "entries": 0}, {"rows": 1600, "entries": m.nnz}
    assert a.plan["kinds"] == {"tile": nothing, "band": band, "segment": nothing}
    assert (a.plan["values"], a.plan["blocks"], a.plan["reordered"]) == ("table", 1600 // 32, False)
    assert m.nnz <= a.nbytes == a.plan["bytes"] == (2 * a.T).nbytes < 4 * m.nnz
    assert bitspmv.Matrix(m, blocks="segment", compress=False).nbytes > 8 * m.nnz


def test_a_copy_of_a_view_is_a_matrix_of_its_own():
    m = laplacian(4)
    a = bitspmv.Matrix(1e-50 * m, updatable=True)
    single = (1e30 * a.T).astype("float32")
    np.testing.assert_allclose(single.tocsr().toarray(), 1e-20 * m.toarray(), rtol=1e-6)
    copied = (2 * a).copy()
    copied.update_values(m.data)
    assert_same(copied.tocsr().toarray(), m.toarray())


@pytest.mark.parametrize("function", [np.dot, np.inner, np.kron, np.add, np.multiply])
def test_numpys_functions_are_refused(function):
    a = bitspmv.Matrix(laplacian(4))
    x = np.ones(a.shape[0])
    for operands in ((a, x), (x, a)):
        with pytest.raises(TypeError, match=r"tocsr\(\)"):
            function(*operands)
    assert_same(np.matmul(a, x), a @ x)


def test_a_solver_uses_a_subclasss_own_matvec():
    class Shifted(bitspmv.Matrix):
        def matvec(self, x):
            return super().matvec(x) + 10 * x

    m = laplacian(4)
    b = np.ones(m.shape[0])
    x, _ = sla.gmres(Shifted(m), b, rtol=1e-12)
    np.testing.assert_allclose(m @ x + 10 * x, b)
