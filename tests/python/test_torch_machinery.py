"""Products under torch.compile, torch.func, autocast and CUDA graphs."""

import gc
import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from places import Place, assert_same, integers, need, pattern

import bitspmv

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


@pytest.fixture(autouse=True)
def fresh_compiler():
    yield
    if "torch._dynamo" in sys.modules:
        sys.modules["torch"].compiler.reset()


def dense_with(place, m, values):
    coo = m.tocoo()
    places = (place.array(coo.row).long(), place.array(coo.col).long())
    return values.new_zeros(m.shape).index_put(places, values)


def assert_all_same(place, actual, expected):
    for ours, theirs in zip(actual, expected, strict=True):
        assert_same(place.host(ours), place.host(theirs))


def with_gradients(torch, function, *inputs):
    inputs = [given.clone().requires_grad_() for given in inputs]
    y = function(*inputs)
    return y, *torch.autograd.grad((y * y.conj()).real.sum(), inputs)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_opcheck(torch_place, dtype):
    torch, m = torch_place.xp, pattern(dtype=dtype)
    a = torch_place.matrix(m, updatable=True)
    x, z, values = (
        torch_place.array(integers(shape, dtype)).requires_grad_()
        for shape in ((17, 3), (23, 3), m.nnz)
    )
    a @ x  # registers the operators
    key, operators = a._operator.handle.tensor, torch.ops.bitspmv
    for operator, arguments in [
        (operators.multiply, (x, None, key, 23, False, True)),
        (operators.multiply, (z, values, key, 17, True, False)),
        (operators.pattern_gradient, (z, x, key, m.nnz)),
    ]:
        assert set(torch.library.opcheck(operator.default, arguments).values()) == {"SUCCESS"}
    with pytest.raises(ValueError, match=r"x has shape \(23, 3\)"):
        operators.multiply(z, None, key, 23, False, False)
    with pytest.raises(RuntimeError, match="is gone"):
        operators.multiply(x, None, key + 1, 23, False, False)


def network(a, b, x):
    """Every way to write a product."""
    hidden = (a @ x).abs() + 2 * a.H.T.matmat(x) - (-b / 2).conj().dot(x)
    return (hidden.T @ b).T + (3 * a.T).multiply(hidden, alpha=2) + a.rmatvec(hidden[:, 0])[:, None]


def check_compiled(place, dtype, **options):
    torch, m = place.xp, pattern(dtype=dtype)
    a = place.matrix(m, updatable=True)

    def function(values, x):
        return network(a, a.with_values(values), x)

    compiled = torch.compile(function, fullgraph=True, **options)
    for seed in range(3):
        inputs = [place.array(integers(shape, dtype, seed)) for shape in (m.nnz, (17, 3))]
        torch.compiler.cudagraph_mark_step_begin()
        actual = [result.clone() for result in with_gradients(torch, compiled, *inputs)]
        torch.testing.assert_close(actual, list(with_gradients(torch, function, *inputs)))


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_one_graph_holds_views_values_and_gradients(torch_place, dtype):
    check_compiled(torch_place, dtype, backend="aot_eager")


def test_the_compiler_tells_left_from_right(torch_place):
    torch, m, x = torch_place.xp, pattern(17, 17), integers((17, 17))
    a = torch_place.matrix(m)

    def products(v):
        named = [multiply(a, v) for multiply in (torch.matmul, torch.mm)]
        return a @ v, v @ a, a @ v[0], v[0] @ a, torch.matmul(v, a), *named

    expected = [m @ x, x @ m, m @ x[0], x[0] @ m, x @ m, m @ x, m @ x]
    for function in (products, torch.compile(products, fullgraph=True, backend="eager")):
        assert_all_same(
            torch_place, function(torch_place.array(x)), map(torch_place.array, expected)
        )
    assert_same(torch_place.host(torch.sparse.mm(a, torch_place.array(x))), m @ x)


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_inductor(mode):
    """On the CPU it would spend a long time in the C++ compiler."""
    check_compiled(Place("torch", "cuda"), "float64", mode=mode)


def test_one_graph_serves_matrices_that_die_before_backward(torch_place):
    torch, graphs = torch_place.xp, []

    def backend(graph, inputs):
        graphs.append(graph)
        return torch._dynamo.lookup_backend("aot_eager")(graph, inputs)

    compiled = torch.compile(lambda a, x: (a @ x).sum(), fullgraph=True, backend=backend)
    for rows, factor in [(23, 1), (23, 2), (20, 3), (21, 4), (22, 5)]:
        m, x = factor * pattern(rows), torch_place.array(integers(17)).requires_grad_()
        loss = compiled(torch_place.matrix(m), x)
        gc.collect()
        loss.backward()
        assert_same(torch_place.host(x.grad), m.T @ np.ones(rows))
    # The second has a symbol for the number of rows.
    assert len(graphs) == 2


def test_a_compiled_product_follows_updates_with_or_without_gradients(torch_place):
    torch, m, x = torch_place.xp, pattern(), integers(17)
    a, given = torch_place.matrix(m, updatable=True), torch_place.array(x).requires_grad_()
    compiled = torch.compile(lambda v: a @ v, fullgraph=True, backend="aot_eager")
    before = compiled(given).sum()
    a.update_values(2 * m.data)
    with pytest.raises(RuntimeError, match="update_values has changed the matrix"):
        before.backward()
    with torch.inference_mode():
        assert_same(torch_place.host(compiled(given)), 2 * m @ x)


def test_other_calls_break_the_graph_and_work(torch_place):
    m, x = pattern(17, 17), integers(17)
    a = torch_place.matrix(m, updatable=True)

    def steps(values, v):
        a.update_values(2 * values)
        return a.relax(a.multiply(v + 1, v * 0)) + a.residual(v, v)[0]

    compiled = torch_place.xp.compile(steps, backend="eager")
    y = 2 * m @ (x + 1)
    actual = compiled(torch_place.array(m.data), torch_place.array(x))
    assert_same(torch_place.host(actual), y - 2 * m @ y + x - 2 * m @ x)


def test_export_and_make_fx_record_the_product():
    torch = need("torch")
    from torch.fx.experimental.proxy_tensor import make_fx

    m, x = pattern(), integers(17)
    a = bitspmv.Matrix(m)

    class Layer(torch.nn.Module):
        def forward(self, v):
            return a @ v

    zeros = torch.zeros(17, dtype=torch.float64)
    for graph in (torch.export.export(Layer(), (zeros,)).module(), make_fx(Layer())(zeros)):
        assert_same(graph(torch.from_numpy(x)).numpy(), m @ x)


def test_pytorch_is_imported_late_and_may_compile_the_very_first_product():
    need("torch")
    program = """if True:
        import sys, bitspmv, scipy.sparse
        a = bitspmv.Matrix(scipy.sparse.csr_array([[1.0, 2.0], [0, 0]]), updatable=True)
        assert ((2 * a.with_values([3.0, 4.0])) @ [1, 10]).tolist() == [86, 0]
        assert "torch" not in sys.modules
        import torch
        product = torch.compile(lambda x: a @ x, fullgraph=True, backend="eager")
        assert product(torch.tensor([1.0, 10.0])).tolist() == [21, 0]
    """
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ)


@pytest.mark.parametrize(
    ("dims", "x_shape"),
    [
        ((None, 0), (5, 17)),
        ((None, 1), (17, 5, 2)),
        ((None, 2), (17, 2, 5)),
        ((0, None), (17,)),
        ((0, 2), (17, 2, 5)),
    ],
)
def test_vmap_and_gradients_for_each_sample(torch_place, dims, x_shape):
    torch, m = torch_place.xp, pattern()
    a = torch_place.matrix(m, updatable=True)
    values = torch_place.array(integers(m.nnz if dims[0] is None else (5, m.nnz), seed=1))
    x, own = torch_place.array(integers(x_shape)), torch_place.array(m.toarray())

    def results(fixed, make):
        def product(v, x):
            return fixed @ x + make(v) @ x

        gradients = torch.func.grad(lambda v, x: product(v, x).square().sum(), argnums=(0, 1))
        return torch.vmap(product, dims)(values, x), *torch.vmap(gradients, dims)(values, x)

    expected = results(own, lambda v: dense_with(torch_place, m, v))
    assert_all_same(torch_place, results(a, a.with_values), expected)


def test_jacobians_and_hessians(torch_place):
    func, m = torch_place.xp.func, pattern()
    a, x = torch_place.matrix(m), torch_place.array(integers(17))
    for jacobian in (func.jacrev, func.jacfwd):
        assert_same(torch_place.host(jacobian(a.matvec)(x)), m.toarray())
    hessian = func.hessian(lambda v: (a @ v).square().sum())(x)
    assert_same(torch_place.host(hessian), 2 * (m.T @ m).toarray())


@pytest.mark.parametrize("half", ["float16", "bfloat16"])
def test_half_precision_is_summed_in_float32_under_autocast_too(torch_place, half):
    torch = torch_place.xp
    half, count = getattr(torch, half), 4099  # an integer that neither type has
    a = torch_place.matrix(sp.csr_array(np.ones((1, count), "float32")))
    ones = torch_place.array(np.ones((count, 2), "float32"))
    weights = torch_place.array(np.eye(2, dtype="float32")).requires_grad_()
    with torch.autocast(torch_place.device, half):
        hidden = ones @ weights
        results = [a @ hidden, a @ hidden.detach(), a @ ones.requires_grad_()]
    assert hidden.dtype == half
    for y in results:
        assert_same(torch_place.host(y), np.full((1, 2), count, "float32"))
    results[0].sum().backward()
    torch.testing.assert_close(weights.grad, torch.full_like(weights, count), rtol=0.01, atol=0)


def test_a_cuda_graph_captures_forward_and_backward():
    place = Place("torch", "cuda")
    torch, m = place.xp, pattern(8, 2000)
    a, own = place.matrix(m, updatable=True), place.array(m.toarray())
    values, x = place.array(m.data), place.array(integers((2000, 4)))

    def step(fixed, make):
        return with_gradients(torch, lambda v, x: fixed @ x + make(v) @ x, values, x)

    with torch.cuda.stream(side := torch.cuda.Stream()):
        side.wait_stream(torch.cuda.default_stream())
        step(a, a.with_values)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        results = step(a, a.with_values)
    for seed in (1, 2):
        values.copy_(place.array(integers(m.nnz, seed=seed)))
        x.copy_(place.array(integers((2000, 4), seed=seed)))
        graph.replay()
        assert_all_same(place, results, step(own, lambda v: dense_with(place, m, v)))


def test_a_capture_says_that_with_values_needs_a_first_run():
    place = Place("torch", "cuda")
    torch, m = place.xp, pattern()
    view = place.matrix(m, updatable=True).with_values(place.array(m.data))
    x = place.array(integers(17))
    with torch.cuda.graph(torch.cuda.CUDAGraph()), pytest.raises(ValueError, match="once before"):
        view @ (x + 1)


def test_two_streams_may_use_their_own_values():
    place = Place("torch", "cuda")
    torch, m, x = place.xp, pattern(), integers(17)
    a, given = place.matrix(m, updatable=True), place.array(x)
    views = [a.with_values(place.array(factor * m.data)) for factor in (2, 3)]
    views[0] @ given
    torch.cuda.synchronize()
    results, streams = [], [torch.cuda.Stream(), torch.cuda.Stream()]
    for view, stream in zip(views, streams, strict=True):
        with torch.cuda.stream(stream):
            if not results:
                torch.cuda._sleep(200_000_000)
            results.append(view @ given)
    # They share the storage for the values, so the second has waited for the first.
    streams[1].synchronize()
    assert streams[0].query()
    for factor, y in zip((2, 3), results, strict=True):
        assert_same(place.host(y), factor * m @ x)


def test_compiled_tangents_augmented_products_and_tensor_factors(torch_place):
    torch, m = torch_place.xp, pattern(17, 17)
    forward_ad = torch.autograd.forward_ad
    a, x = torch_place.matrix(m), integers(17, "float64")

    def tangent(z):
        with forward_ad.dual_level():
            dual = forward_ad.make_dual(z, z)
            return forward_ad.unpack_dual(a @ dual + dual).tangent

    def augmented(z):
        b = a
        b @= z
        return b + z

    def scaled(z):
        return (z.new_ones(()) * a) @ z + z

    for function in (tangent, augmented, scaled):
        compiled = torch.compile(function, backend="aot_eager", fullgraph=function is not scaled)
        assert_same(torch_place.host(compiled(torch_place.array(x))), m @ x + x)
