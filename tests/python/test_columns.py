"""Products with several vectors. The data are small integers, so the results must be equal."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from places import DTYPES, assert_same, integers, laplacian, pattern, peak_bytes

import bitspmv

# Each takes a rows × cols view of a 60 × 60 array, and says whether that is by columns.
SLICES = {
    "block": (lambda w, rows, cols: w[1 : rows + 1, 2 : cols + 2], False),
    "block by columns": (lambda w, rows, cols: w.T[1 : rows + 1, 2 : cols + 2], True),
    "every other row": (lambda w, rows, cols: w[: 2 * rows : 2, :cols], False),
    "gaps both ways": (lambda w, rows, cols: w[: 2 * rows : 2, : 2 * cols : 2], False),
    "gaps both ways by columns": (lambda w, rows, cols: w.T[: 2 * rows : 2, : 2 * cols : 2], True),
}


def in_order(place, data, order):
    if order == "C":
        return place.array(np.ascontiguousarray(data))
    return place.array(np.ascontiguousarray(data.T)).T


def is_in_order(place, array, order):
    array = array if order == "C" else array.T
    return array.is_contiguous() if place.library == "torch" else array.flags.c_contiguous


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("order", "CF")
def test_the_result_has_the_order_of_x(place, order, dtype):
    m = pattern(dtype=dtype)
    a = place.matrix(m)
    for count, x_dtype in [(2, dtype), (17, dtype), (70, dtype), (3, "int64"), (3, "complex128")]:
        x = integers((17, count), x_dtype)
        for product, expected in [
            (a @ in_order(place, x, order), m @ x),
            (a.T.H @ in_order(place, x, order), m.conj() @ x),
            (in_order(place, x.T, order) @ a.T, x.T @ m.T),
        ]:
            assert_same(place.host(product), expected)
            assert is_in_order(place, product, order)


@pytest.mark.parametrize("shape", [(23, 17), (1, 17), (23, 1)])
@pytest.mark.parametrize("of_x", SLICES)
def test_slices_of_x_and_out(place, of_x, shape):
    (rows, cols), (look, by_columns) = shape, SLICES[of_x]
    m, x = sp.csr_array(integers(shape)), integers((60, 60))
    a, given = place.matrix(m), look(place.array(x), cols, 5)
    expected = m @ look(x, cols, 5)
    product = a @ given
    assert_same(place.host(product), expected)
    assert is_in_order(place, product, "F" if by_columns else "C") or cols == 1
    for look_at_y, _ in SLICES.values():
        y = integers((60, 60), seed=1)
        whole = place.array(y)
        a.multiply(given, look_at_y(whole, rows, 5), 2, 3)
        look_at_y(y, rows, 5)[...] = 2 * expected + 3 * look_at_y(y, rows, 5)
        assert_same(place.host(whole), y)


@pytest.mark.parametrize("shape", [(0, 4), (4, 0)])
def test_empty_shapes(place, shape):
    a = bitspmv.Matrix(sp.csr_array(shape), place.device)
    assert_same(place.host(a @ place.array(np.ones((shape[1], 3)))), np.zeros((shape[0], 3)))


def test_numpy_layouts_that_need_a_copy():
    m, x = pattern(), integers((17, 4))
    a = bitspmv.Matrix(m)
    records = np.zeros(17, [("x", "f8", 4), ("tag", "i4")])
    records["x"] = x
    for given in (
        x[::-1],
        x[:, ::-1],
        np.broadcast_to(x[0], x.shape),
        np.broadcast_to(x[:, :1].copy(), x.shape),
        np.lib.stride_tricks.sliding_window_view(x.ravel()[:20], 4),
        np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape),
        x.astype(">f8"),
        records["x"],
    ):
        assert_same(a @ given, m @ given.astype("float64"))
    wide = np.zeros(17, [("x", "c16", 4), ("tag", "f8")])
    wide["x"] = x
    assert_same(bitspmv.Matrix(m, dtype="complex128") @ wide["x"], m @ wide["x"])


def test_a_tensor_that_is_only_marked_as_conjugated(torch_place):
    m, x = pattern(dtype="complex128"), integers((17, 3), "complex128")
    product = torch_place.matrix(m) @ torch_place.array(x).conj()
    assert_same(torch_place.host(product), m @ x.conj())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("order", "CF")
def test_columns_pass_without_a_copy(place, order):
    size = 100 * 100
    a = place.matrix(laplacian(100), transpose=True)
    x, both = (in_order(place, np.ones((size, count)), order) for count in (3, 7))
    assert peak_bytes(place, lambda: a.multiply(x, both[:, :3])) < size
    assert peak_bytes(place, lambda: a.multiply(both[:, 4:], both[:, :3])) < size
    for product in (lambda: a @ x, lambda: x.T @ a, lambda: a @ both[:, 2:5]):
        assert 24 * size <= peak_bytes(place, product) < 33 * size


def test_x_and_out_may_interleave_or_overlap(place):
    m = pattern(17, 17)
    a = place.matrix(m)
    for x, out in (
        (np.s_[:17], np.s_[:17]),
        (np.s_[:17], np.s_[1:18]),
        (np.s_[:17, :3], np.s_[:17, 2:5]),
        (np.s_[:17, 2:5], np.s_[:17, :3]),
        (np.s_[:17, :3], np.s_[::2, 3:]),
    ):
        w = integers((34, 6))
        whole = place.array(w.copy())
        a.multiply(whole[x], whole[out])
        w[out] = m @ w[x]
        assert_same(place.host(whole), w)


def test_refuses_an_out_of_another_width():
    a, out = bitspmv.Matrix(pattern()), np.ones((23, 2))
    with pytest.raises(ValueError, match=r"out has shape \(23, 2\), but .* \(23, 3\)"):
        a.multiply(np.ones((17, 3)), out)
    assert (out == 1).all()


def test_scratch_follows_the_option_the_method_and_the_products(place):
    a = place.matrix(pattern(), vectors=3)
    engine = a._stored.engine
    assert engine.vectors() == 3
    a.T.prepare_vectors(5)
    a.prepare_vectors(2)
    assert engine.vectors() == 5
    x = place.array(np.ones((17, 9)))
    for count in (7, 9):
        a @ x[:, :count]
        assert engine.vectors() == count
    with pytest.raises(ValueError, match="vectors is -1"):
        a.prepare_vectors(-1)


def test_threads_share_a_matrix_while_its_scratch_grows(place):
    m, x = pattern(8, 5000), integers((5000, 40))
    counts = [*range(1, 41, 3)] * 2
    for _ in range(3):
        a, given = place.matrix(m), place.array(x)
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(a.dot, [given[:, :count] for count in counts]))
        for result, count in zip(results, counts, strict=True):
            assert_same(place.host(result), m @ x[:, :count])
