"""The rows of a LinearOperator's batch are vectors, and so are the columns of any other x."""

import numpy as np
import pytest
import scipy
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from places import assert_same, integers, pattern

import bitspmv

pytestmark = pytest.mark.filterwarnings("error", "ignore:Calling .* on .column vectors")
HAS_BATCHES = np.lib.NumpyVersion(scipy.__version__) >= "1.18.0rc1"


def by_hand(a):
    return sla.LinearOperator(a.shape, a.matvec, a.rmatvec, dtype=a.dtype)


def batch_product(operator, name, x):
    """From 1.18 on, SciPy's public method checks x and hands it to the private one as it is."""
    return getattr(operator, name if HAS_BATCHES else f"_{name}")(x)


@pytest.mark.parametrize("shape", [(7, 7), (9, 7), (7, 1), (1, 7)])
@pytest.mark.parametrize("batch", [(7,), (9,), (2,), (1,), (0,), (7, 7), (2, 3)])
@pytest.mark.parametrize("wrap", [by_hand, sla.aslinearoperator] if HAS_BATCHES else [by_hand])
def test_a_linear_operator_multiplies_each_row_of_a_batch(shape, batch, wrap):
    dense = integers(shape, "complex128")
    operator = wrap(bitspmv.Matrix(sp.csr_array(dense)))
    x, z = (integers((*batch, size), seed=1) for size in shape[::-1])
    for wrapped, name, vectors, expected in [
        (operator, "matvec", x, x @ dense.T),
        (operator, "rmatvec", z, z @ dense.conj()),
        (operator.H, "matvec", z, z @ dense.conj()),
        (operator.T, "matvec", z, z @ dense),
    ]:
        assert_same(batch_product(wrapped, name, vectors).reshape(expected.shape), expected)


@pytest.mark.parametrize("method", ["matvec", "dot", "multiply", "__matmul__"])
def test_any_method_may_serve_a_linear_operator(method):
    m, x = pattern(7, 7), integers((7, 7))
    product = getattr(bitspmv.Matrix(m), method)
    operator = sla.LinearOperator(m.shape, matvec=product, matmat=product, dtype=m.dtype)
    assert_same(batch_product(operator, "matvec", x), (m @ x.T).T)
    assert_same(operator @ x, m @ x)


@pytest.mark.skipif(not HAS_BATCHES, reason="SciPy has batches from 1.18 on")
def test_a_users_function_may_pass_a_batch_on_or_transpose_it():
    m, x = pattern(7, 7), integers((7, 7))
    a = bitspmv.Matrix(m)

    class Wrapper(sla.LinearOperator):
        def _matvec(self, v):
            return a @ v

    for operator in (
        sla.LinearOperator(m.shape, lambda v: a @ v, dtype=m.dtype),
        sla.LinearOperator(m.shape, lambda v: (a @ v.T).T, dtype=m.dtype),
        Wrapper(m.dtype, m.shape),
    ):
        assert_same(operator.matvec(x), (m @ x.T).T)
        assert_same(operator.matvec(x[:3]), (m @ x[:3].T).T)
        assert_same(operator @ x, m @ x)


def test_a_linear_operators_matmat_takes_columns():
    m, x = pattern(7, 7), integers((7, 7))
    operator = sla.aslinearoperator(bitspmv.Matrix(m))
    assert_same(operator @ x, m @ x)
    assert_same(operator.rmatmat(x), m.T @ x)
    if HAS_BATCHES:
        batch = integers((7, 7, 7))
        assert_same(operator.matmat(batch), m.toarray() @ batch)


def test_a_direct_call_takes_columns_and_matvec_warns_of_a_square_x(place):
    m, x = pattern(7, 7), integers((7, 7))
    a = place.matrix(m)
    for product, expected in ((a.matvec, m @ x), (a.rmatvec, m.T @ x)):
        with pytest.warns(UserWarning, match="its columns are taken as the vectors"):
            assert_same(place.host(product(place.array(x))), expected)
        assert_same(place.host(product(place.array(x[:, :3]))), expected[:, :3])
        with pytest.raises(ValueError, match="dimension mismatch"):
            product(place.array(x[:3]))
    assert_same(place.host(a @ place.array(x)), m @ x)
    assert_same(place.host(a.dot(place.array(x))), m @ x)
    assert_same(place.host(place.array(x) @ a), x @ m)
