"""Products, beside SciPy's. The data are small integers, so the results must be equal."""

import numpy as np
import pytest
import scipy.sparse as sp
from places import DTYPES, assert_same, integers, laplacian, need, pattern, peak_bytes

import bitspmv

VIEWS = {
    "A": (lambda a: a, lambda m: m),
    "T": (lambda a: a.T, lambda m: m.T),
    "H": (lambda a: a.H, lambda m: m.conj().T),
    "T.H": (lambda a: a.T.H, lambda m: m.conj()),
    "H.H": (lambda a: a.H.H, lambda m: m),
}


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("view", VIEWS)
def test_every_view_multiplies_from_both_sides(place, view, dtype):
    a = VIEWS[view][0](place.matrix(pattern(dtype=dtype)))
    m = VIEWS[view][1](pattern(dtype=dtype))
    assert a.shape == m.shape
    x, z = integers(m.shape[1], dtype), integers((2, m.shape[0]), dtype)
    for product in (a.__matmul__, a.matvec, a.dot, a.multiply):
        assert_same(place.host(product(place.array(x))), m @ x)
    assert_same(place.host(a.rmatvec(place.array(z[0]))), m.conj().T @ z[0])
    assert_same(place.host(place.array(z[0]) @ a), z[0] @ m)
    assert_same(place.host(place.array(z) @ a), z @ m)
    assert_same(a.tocsr().toarray(), m.toarray())
    out = place.array(z[0])
    assert_same(place.host(a.multiply(place.array(x), out, 2.0, 3.0)), 2 * (m @ x) + 3 * z[0])


LAYOUTS = {
    "strided": ((34,), lambda x: x[::2]),
    "offset": ((18,), lambda x: x[1:]),
    "column": ((17, 1), lambda x: x),
    "strided column": ((17, 3), lambda x: x[:, 1:2]),
    "rows first": ((17, 4), lambda x: x),
    "columns first": ((4, 17), lambda x: x.T),
    "no columns": ((17, 0), lambda x: x),
    "conjugated": ((17,), lambda x: x.conj()),
}


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_of_x(place, layout, dtype):
    shape, look = LAYOUTS[layout]
    m, x = pattern(dtype=dtype), integers(shape, dtype)
    given = place.array(x)
    assert_same(place.host(place.matrix(m) @ look(given)), m @ look(x))
    assert_same(place.host(given), x)


@pytest.mark.parametrize("x_dtype", [*DTYPES, "bool", "int8", "int32", "int64", "float16"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_types_promote_as_in_scipy(place, dtype, x_dtype):
    m = pattern(dtype=dtype)
    a = place.matrix(m)
    for ours, theirs in ((a, m), (a.H, m.conj().T), (a.T.H, m.conj())):
        for shape in ((ours.shape[1],), (ours.shape[1], 2)):
            x = integers(shape, x_dtype)
            assert_same(place.host(ours @ place.array(x)), theirs @ x)


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_doubles_keep_their_digits_with_a_single_precision_matrix(place, dtype):
    m, x = pattern(dtype=dtype), integers(17) * (1 + 2.0**-40)
    assert_same(place.host(place.matrix(m) @ place.array(x)), m @ x)


def test_numpy_oddities():
    m, x = pattern(), integers(17)
    a = bitspmv.Matrix(m)
    unaligned = np.frombuffer(b"\0" + x.tobytes(), offset=1)
    assert not unaligned.flags.aligned
    for given in (x.tolist(), tuple(x), x.astype(">f8"), unaligned, x[::-1].copy()[::-1]):
        assert_same(a @ given, m @ x)
    assert_same(a @ np.broadcast_to(2.0, 17), m @ np.full(17, 2.0))
    assert_same(a @ np.ma.array(x), m @ x)
    assert_same(a @ x[:, None].view(np.matrix), m @ x[:, None])


def test_torch_oddities(torch_place):
    m, z = pattern(), integers(17, "complex128")
    a, tensor = torch_place.matrix(m), torch_place.array(z)
    assert_same(torch_place.host(a @ tensor.conj().imag), m @ -z.imag)
    assert_same(torch_place.host(a @ tensor.real.bfloat16()), m @ z.real)
    one = torch_place.matrix(sp.csr_array([[2.0]]))
    assert (one @ tensor[:1].conj().imag).item() == -2 * z[0].imag
    with torch_place.xp.inference_mode():
        out = torch_place.array(np.zeros(23))
        assert_same(torch_place.host(a.multiply(tensor.real, out)), m @ z.real)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_gradients_are_never_lost_in_silence(torch_place):
    a, x = torch_place.matrix(pattern()), torch_place.array(integers(17)).requires_grad_()
    out = torch_place.array(np.zeros(23))
    with pytest.raises(ValueError, match="x requires a gradient"):
        a.multiply(x, out)
    with pytest.raises(ValueError, match="out requires a gradient"):
        a.multiply(x.detach(), out.clone().requires_grad_())
    for given in (x, x.detach()):
        with pytest.raises(ValueError, match="alpha requires a gradient"):
            a.multiply(given, alpha=x[0])
    with pytest.raises(ValueError, match="the scale requires a gradient"):
        x[0] * a
    forward = torch_place.xp.autograd.forward_ad
    with forward.dual_level(), pytest.raises(ValueError, match="requires a gradient"):
        a.multiply(forward.make_dual(x.detach(), x.detach()), out)
    with torch_place.xp.no_grad():
        saved = a @ x
    loss = (saved * x[0]).sum()
    a.multiply(x.detach(), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize(("alpha", "beta"), [(1, 0), (2, 1), (-0.5, 2.5), (0, 3), (2j, 1 - 1j)])
@pytest.mark.parametrize("columns", [(), (1,), (3,)])
@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_out_alpha_and_beta(place, dtype, step, columns, alpha, beta):
    m, x = pattern(dtype=dtype), integers((17, *columns), dtype)
    y = integers((23 * step, *columns), np.result_type(dtype, alpha), seed=5)
    whole = place.array(y)
    out = whole[::step]
    assert place.matrix(m).multiply(place.array(x), out=out, alpha=alpha, beta=beta) is out
    y[::step] = alpha * (m @ x) + beta * y[::step]
    assert_same(place.host(whole), y)


def test_alpha_may_be_any_kind_of_number(place):
    m, x = pattern(dtype="float32"), integers(17, "float32")
    a = place.matrix(m)
    for alpha in (2, np.float64(2), np.int8(2), 2 + 0j, place.array(2.0)):
        assert_same(place.host(a.multiply(place.array(x), alpha=alpha)), 2 * (m @ x))


@pytest.mark.parametrize("out_dtype", ["float32", "complex128"])
def test_out_may_have_another_type(place, out_dtype):
    m, x, y = pattern(), integers(17), integers(23, out_dtype)
    out = place.matrix(m).multiply(place.array(x), place.array(y), beta=2)
    assert_same(place.host(out), (m @ x + 2 * y).astype(out_dtype))


@pytest.mark.parametrize("columns", [(), (2,)])
def test_zero_factors_read_nothing(place, columns):
    m, x, y = pattern(), integers((17, *columns)), integers((23, *columns))
    a = place.matrix(m)
    assert_same(place.host(a.multiply(place.array(x), place.array(y * np.nan))), m @ x)
    assert_same(place.host(a.multiply(place.array(x * np.nan), place.array(y), 0, 2)), 2 * y)


def test_rounding_is_within_the_bound_and_repeats(place):
    generator = np.random.default_rng(7)
    m = laplacian(150)
    m.data = generator.uniform(-1, 1, m.nnz)
    x = generator.uniform(-1, 1, m.shape[1])
    a = place.matrix(m)
    for given in (x, np.stack([x, -x, 3 * x], axis=1)):
        y = place.host(a @ place.array(given))
        exact = m.astype(np.longdouble) @ given.astype(np.longdouble)
        assert (abs(y - exact) <= 7.1 * 2.0**-53 * (abs(m) @ abs(given))).all()
        assert_same(place.host(a @ place.array(given)), y)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_vectors_pass_without_a_copy(place):
    size = 200 * 200
    a = place.matrix(laplacian(200))
    x, out, wide = (place.array(np.ones(count)) for count in (size, size, 2 * size))
    assert peak_bytes(place, lambda: a.multiply(x, out)) < size
    assert peak_bytes(place, lambda: a.multiply(x[:, None], out[:, None])) < size
    assert 8 * size <= peak_bytes(place, lambda: a @ x) < 9 * size
    assert peak_bytes(place, lambda: a.multiply(wide[::2], out)) >= 8 * size


@pytest.mark.parametrize("shape", [(), (16,), (23,), (1, 17), (17, 1, 1)])
def test_refuses_a_wrong_shape(place, shape):
    a, x = place.matrix(pattern()), place.array(np.ones(shape))
    with pytest.raises(ValueError, match=r"x has shape .* \(23, 17\) needs \(17,\) or \(17, k\)"):
        a @ x
    if shape != (23,):
        with pytest.raises(ValueError, match=r"from the left .* needs \(23,\)"):
            x @ a


def test_refuses_a_bad_out_and_leaves_it_alone(place):
    a, x = place.matrix(pattern()), place.array(np.ones(17))
    for y, options, error, message in [
        (np.ones(22), {}, ValueError, r"out has shape \(22,\), but the product has shape \(23,\)"),
        (np.ones((23, 1)), {}, ValueError, "out has shape"),
        (np.ones(23, "int64"), {}, TypeError, "cannot be stored as int64"),
        (np.ones(23), {"alpha": 1j}, TypeError, "complex128, which cannot be stored as float64"),
        (np.ones(23), {"beta": "2"}, TypeError, "beta must be a number, not str"),
    ]:
        out = place.array(y)
        with pytest.raises(error, match=message):
            a.multiply(x, out, **options)
        assert_same(place.host(out), y)
    with pytest.raises(TypeError, match="as x is, not list"):
        a.multiply(x, [0.0] * 23)
    with pytest.raises(ValueError, match="no out"):
        a.multiply(x, beta=1)
    both = place.array(np.ones(30))
    with pytest.raises(ValueError, match="overlap"):
        a.multiply(both[:17], both[7:])


def test_refuses_what_numpy_cannot_multiply_or_write():
    a = bitspmv.Matrix(pattern())
    with pytest.raises(ValueError, match="out is read-only"):
        a.multiply(np.ones(17), np.frombuffer(bytes(8 * 23)))
    with pytest.raises(ValueError, match="masked"):
        a @ np.ma.masked_equal(np.arange(17.0), 3)
    for dtype in ("longdouble", "object", "str", "timedelta64[s]"):
        with pytest.raises(TypeError, match="x has dtype"):
            a @ np.ones(17, dtype)
    for x in (pattern().T, a.T, None):
        with pytest.raises(TypeError, match="x must be a dense array"):
            a @ x


def test_refuses_tensors_that_it_cannot_read():
    torch = need("torch")
    a = bitspmv.Matrix(pattern())
    with pytest.raises(ValueError, match="x is on meta"):
        a @ torch.ones(17, device="meta")
    with pytest.raises(TypeError, match="must be a dense tensor"):
        a @ torch.ones(17).to_sparse()


@pytest.mark.filterwarnings("ignore")
def test_refuses_tracing_and_tensors_that_only_stand_for_others():
    torch = need("torch")
    from torch.fx.experimental.proxy_tensor import make_fx

    class Wrapper(torch.Tensor):
        @classmethod
        def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
            raise NotImplementedError

    a, x = bitspmv.Matrix(pattern()), torch.ones(17, dtype=torch.float64)
    with pytest.raises(TypeError, match="cannot read the memory of a Wrapper"):
        a @ torch.Tensor._make_wrapper_subclass(Wrapper, x.shape, dtype=x.dtype)
    with pytest.raises(RuntimeError, match="PyTorch is tracing"):
        make_fx(lambda v: a.multiply(v, v.new_zeros(23)))(x)
    product = torch.compiler.disable(a.matvec)
    compiled = torch.compile(lambda v: product(v + 1) * 3, backend="aot_eager")
    assert_same(compiled(x).numpy(), pattern() @ np.full(17, 6.0))
    assert_same((a @ torch.nn.Parameter(x, requires_grad=False)).numpy(), pattern() @ x.numpy())


def test_refuses_a_wrong_device(gpu_place):
    with pytest.raises(ValueError, match="x is a NumPy array on cpu, but the matrix is on cuda:0"):
        gpu_place.matrix(pattern()) @ np.ones(17)
    with pytest.raises(ValueError, match=r"x is .* on cuda:0, but the matrix is on cpu"):
        bitspmv.Matrix(pattern()) @ gpu_place.array(np.ones(17))
    with pytest.raises(TypeError, match="out must be"):
        gpu_place.matrix(pattern()).multiply(gpu_place.array(np.ones(17)), np.ones(23))
