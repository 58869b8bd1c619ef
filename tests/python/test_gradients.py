"""Derivatives in x and in the values, against finite differences and dense products."""

import copy
import gc
import threading
import weakref

import numpy as np
import pytest
import scipy.sparse as sp
from places import DTYPES, VIEWS, assert_same, integers, need, pattern, untidy

import bitspmv

# PyTorch's forward mode still uses TorchScript.
pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


def leaf(place, data):
    return place.array(data).requires_grad_()


def small(dtype):
    """COO in no order, with a duplicate."""
    return sp.coo_array(
        (integers(6, dtype), ([2, 0, 3, 0, 2, 1], [1, 2, 0, 0, 1, 2])), shape=(4, 3)
    )


def check_twice(torch, function, inputs):
    options = {"fast_mode": True, "check_batched_grad": True}
    assert torch.autograd.gradcheck(function, inputs, check_forward_ad=True, **options)
    assert torch.autograd.gradgradcheck(function, inputs, check_fwd_over_rev=True, **options)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_gradcheck_and_gradgradcheck(torch_place, dtype, view):
    m, seen = small(dtype), VIEWS[view]
    a = torch_place.matrix(m, updatable=True)
    rows, cols = seen(a).shape
    x, z = (leaf(torch_place, integers(shape, dtype)) for shape in ((cols, 2), rows))
    values = leaf(torch_place, m.data)
    check_twice(torch_place.xp, lambda x, z: (seen(a) @ x, z @ seen(a)), (x, z))
    check_twice(torch_place.xp, lambda v, x: seen(a.with_values(v)) @ x, (values, x))


@pytest.mark.parametrize("dtypes", [("float64", "complex128"), ("complex128", "float64")])
def test_gradcheck_with_one_side_complex(torch_place, dtypes):
    m = small(dtypes[0])
    a = torch_place.matrix(m, updatable=True)
    values, x = leaf(torch_place, m.data), leaf(torch_place, integers(3, dtypes[1]))
    check_twice(torch_place.xp, lambda v, x: (a @ x, a.with_values(v) @ x), (values, x))


@pytest.mark.parametrize("width", [0, 1, 3, 8, 21, 64, 300])
@pytest.mark.parametrize("dtype", DTYPES)
def test_gradients_are_exact_on_integers(torch_place, dtype, width):
    m = untidy(dtype)
    x, of_y = integers((17, width), dtype, 1), integers((23, width), dtype, 2)
    data = integers(m.nnz, dtype, 3)
    values, given = leaf(torch_place, data), leaf(torch_place, x)
    y = torch_place.matrix(m, updatable=True).with_values(values) @ given
    y.backward(torch_place.array(of_y))
    new = sp.coo_array((data, (m.row, m.col)), shape=m.shape)
    assert_same(torch_place.host(y), new @ x)
    assert_same(torch_place.host(given.grad), new.conj().T @ of_y)
    assert_same(torch_place.host(values.grad), (of_y @ x.conj().T)[m.row, m.col])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr"])
def test_the_values_have_the_sources_order_whatever_its_library(torch_place, form):
    m = pattern(24, 18).asformat(form)
    a = bitspmv.Matrix(m, torch_place.device, updatable=True)
    values, x, z = leaf(torch_place, m.data.ravel()), integers(18), integers(24, seed=1)
    (torch_place.array(z) @ a.with_values(values) @ torch_place.array(x)).backward()
    coo = m.tocoo(copy=False)
    assert_same(torch_place.host(values.grad), z[coo.row] * x[coo.col])


def test_several_sets_of_values_before_backward(torch_place):
    torch, m = torch_place.xp, pattern(17, 17).tocoo()
    a = torch_place.matrix(m, updatable=True)
    places = (torch_place.array(m.row).long(), torch_place.array(m.col).long())

    def dense(values):
        return values.new_zeros(m.shape).index_put(places, values)

    def gradients(make, own):
        inputs = [leaf(torch_place, integers(n, seed=i)) for i, n in enumerate((m.nnz, m.nnz, 17))]
        first, second = make(inputs[0]), make(inputs[1])
        loss = (second.T @ (own @ (first @ (second @ (first @ inputs[2]))))).sum()
        return torch.autograd.grad(loss, inputs)

    expected = gradients(dense, dense(torch_place.array(m.data)))
    for ours, theirs in zip(gradients(a.with_values, a), expected, strict=True):
        assert_same(torch_place.host(ours), torch_place.host(theirs))
    assert_same(a.tocsr().toarray(), m.toarray())


def test_the_bits_repeat_at_any_thread_count(torch_place):
    generator = np.random.default_rng(0)
    m = sp.csr_array(generator.normal(size=(300, 200)).astype("float32"))
    x, of_y = (
        torch_place.array(generator.normal(size=(n, 37)).astype("float32")) for n in (200, 300)
    )
    results = set()
    for threads in (1, 3, 3):
        values = leaf(torch_place, m.data)
        a = torch_place.matrix(m, updatable=True, threads=threads)
        (a.with_values(values) @ x).backward(of_y)
        results.add(torch_place.host(values.grad).tobytes())
    assert len(results) == 1
    expected = (of_y.double() @ x.double().T).flatten()
    torch_place.xp.testing.assert_close(values.grad.double(), expected, rtol=0, atol=1e-4)


def test_threads_may_use_their_own_values(torch_place):
    m, x = pattern(), integers(17)
    a, given, results = torch_place.matrix(m, updatable=True), torch_place.array(x), {}

    def work(factor):
        view = a.with_values(torch_place.array(factor * m.data))
        results[factor] = sum(view @ given for _ in range(50))

    threads = [threading.Thread(target=work, args=(factor,)) for factor in (2, 3, 5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for factor in (2, 3, 5):
        assert_same(torch_place.host(results[factor]), 50 * factor * (m @ x))


def test_each_gradient_has_its_tensors_type(torch_place):
    m = pattern()
    a = torch_place.matrix(m, updatable=True)
    values = leaf(torch_place, m.data.astype("float32"))
    x = leaf(torch_place, np.ones(17, "float16"))
    y = a.with_values(values) @ x
    assert_same(torch_place.host(y), (m @ np.ones(17)).astype("float32"))
    (y.sum() + a.multiply(x, alpha=2).sum()).backward()
    assert_same(torch_place.host(x.grad), (3 * m.T @ np.ones(23)).astype("float16"))
    assert_same(torch_place.host(values.grad), np.ones(m.nnz, "float32"))


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (3, 2)])
def test_a_matrix_without_entries(torch_place, shape):
    a = bitspmv.Matrix(sp.csr_array(shape), torch_place.device, updatable=True)
    values, x = leaf(torch_place, np.ones(0)), leaf(torch_place, np.ones((shape[1], 2)))
    (a.with_values(values) @ x).sum().backward()
    assert values.grad.shape == (0,)
    assert_same(torch_place.host(x.grad), np.zeros((shape[1], 2)))


def test_backward_refuses_values_that_have_changed(torch_place):
    m = pattern()
    a, x = torch_place.matrix(m, updatable=True), leaf(torch_place, integers(17))
    values = torch_place.array(m.data)
    own, other = (a @ x).sum(), (a.with_values(values) @ x).sum()
    a.update_values(2 * m.data)
    with pytest.raises(RuntimeError, match="update_values has changed the matrix"):
        own.backward()
    (other + (a @ x).sum()).backward(retain_graph=True)
    assert_same(torch_place.host(x.grad), 3 * m.T @ np.ones(23))
    values += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        other.backward()


def test_the_backward_pass_keeps_the_matrix_and_then_frees_it(torch_place):
    m = pattern()
    a, x = torch_place.matrix(m), leaf(torch_place, integers(17))
    stored, loss = weakref.ref(a._stored), (a @ x).sum()
    del a
    gc.collect()
    loss.backward()
    assert_same(torch_place.host(x.grad), m.T @ np.ones(23))
    del loss
    assert stored() is None


def test_other_members_refuse_to_drop_the_values_gradient(torch_place):
    m, x = pattern(17, 17), torch_place.array(integers(17))
    view = torch_place.matrix(m, updatable=True).with_values(leaf(torch_place, 2 * m.data))
    for call in (
        view.diagonal,
        view.trace,
        view.tocsr,
        lambda: view.astype("float32"),
        lambda: view.relax(x),
        lambda: view.residual(x, x),
        lambda: view.multiply_dot(x),
        lambda: view.multiply(x, x.clone()),
        lambda: bitspmv.Matrix(view),
    ):
        with pytest.raises(ValueError, match="values requires a gradient"):
            call()
    with torch_place.xp.no_grad():
        assert_same(view.tocsr().data, 2 * m.data)


def test_bad_arguments_name_the_cause():
    torch = need("torch")
    m = pattern()
    a, x = bitspmv.Matrix(m, updatable=True), torch.ones(17, requires_grad=True)
    values = torch.ones(m.nnz, requires_grad=True)
    for error, message, call in [
        (ValueError, r"x has shape \(16,\)", lambda: a @ x[1:]),
        (ValueError, r"x has shape \(17, 1, 1\)", lambda: a @ x[:, None, None]),
        (ValueError, r"from the left", lambda: x @ a),
        (ValueError, "x is a PyTorch tensor on meta", lambda: a @ x.to("meta")),
        (TypeError, "x must be a dense tensor", lambda: a @ x.to_sparse()),
        (TypeError, "no tensor of dtype", lambda: a @ x.to(torch.float8_e5m2)),
        (ValueError, "no out", lambda: a.multiply(x, beta=1)),
        (ValueError, f"built from {m.nnz} values", lambda: a.with_values(values[1:])),
        (ValueError, "values is .* on meta", lambda: a.with_values(values.to("meta"))),
        (ValueError, "updatable=True", lambda: bitspmv.Matrix(m).with_values(values)),
        (ValueError, "give the values first", lambda: a.T.with_values(values)),
        (ValueError, "update the matrix itself", lambda: a.with_values(values).update_values(m)),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_forward_mode_over_forward_mode(torch_place):
    torch, m = torch_place.xp, small("float64")
    values = torch_place.array(m.data)
    a = torch_place.matrix(m, updatable=True).with_values(values)
    jacfwd = torch.func.jacfwd
    hessian = jacfwd(jacfwd(lambda z: (a @ (z * z)).sum()))(torch_place.array(np.ones(3)))
    assert_same(torch_place.host(hessian), np.diag(2 * m.toarray().sum(axis=0)))


def test_a_deep_copy_follows_its_own_parameter(torch_place):
    torch, m = torch_place.xp, small("float64")
    values = leaf(torch_place, m.data)
    view = torch_place.matrix(m, updatable=True).with_values(values)
    with torch.no_grad():
        copied_values, copied_view = copy.deepcopy((values, view))
    x = np.arange(3.0)
    (copied_view @ torch_place.array(x)).sum().backward()
    assert values.grad is None
    assert_same(torch_place.host(copied_values.grad), x[m.col])
