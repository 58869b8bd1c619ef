"""The ways into a Matrix, and what it says of itself."""

import numpy as np
import pytest
import scipy.sparse as sp
from places import DTYPES, assert_same, integers, laplacian, need, need_gpu, pattern, untidy

import bitspmv


def assert_holds(a, m):
    assert_same(a.tocsr().toarray(), m.toarray())


@pytest.mark.parametrize("flavour", ["array", "matrix"])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
def test_takes_every_scipy_format(form, flavour):
    m = pattern(24, 18)
    given = getattr(sp, f"{form}_{flavour}")(m, **({"blocksize": (2, 3)} if form == "bsr" else {}))
    a = bitspmv.Matrix(given)
    assert (a.shape, a.ndim, a.dtype, a.device) == ((24, 18), 2, np.float64, "cpu")
    assert_holds(a, m)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_is_built_where_its_source_is(place, form, dtype):
    m = pattern(dtype=dtype)
    a = place.matrix(m.asformat(form))
    assert (a.device.partition(":")[0], a.nnz, a.dtype) == (place.device, m.nnz, dtype)
    assert_holds(a, m)
    assert_same(place.host(a.diagonal()), m.diagonal())
    assert_same(place.host(a.H.diagonal()), m.diagonal().conj())


@pytest.mark.parametrize("device", ["cpu", "cuda", "cuda:0"])
def test_goes_to_the_device_that_is_named(place, device):
    if device != "cpu":
        need_gpu()
    m = pattern()
    a = place.matrix(m, device=device)
    assert a.device == ("cpu" if device == "cpu" else "cuda:0")
    assert_holds(a, m)
    assert a.diagonal().tolist() == m.diagonal().tolist()


def test_takes_the_libraries_own_devices(gpu_place):
    device = gpu_place.array([1.0]).device
    assert bitspmv.Matrix(pattern(), device).device == "cuda:0"


def test_sums_duplicates_and_leaves_its_source_alone(place):
    m = untidy()
    before = m.data.copy()
    a = place.matrix(m)
    assert_same(m.data, before)
    assert a.nnz == m.tocsr().nnz < len(before)
    assert_holds(a, m)


def test_owns_its_copy():
    m = pattern()
    a = bitspmv.Matrix(m)
    m.data[:] = 0
    assert_holds(a, pattern())


@pytest.mark.parametrize("index", ["int16", "int32", "int64", "uint32", ">i4"])
def test_takes_any_integer_indices(index):
    m = pattern()
    m.indices = m.indices.astype(index)
    assert_holds(bitspmv.Matrix(m), pattern())


def swapped(array):
    return array.astype(array.dtype.newbyteorder())


@pytest.mark.parametrize("dtype", [*DTYPES, "int32"])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
def test_takes_every_format_in_the_other_byte_order(form, dtype):
    expected = pattern(24, 18, dtype)
    m = expected.asformat(form, copy=True)
    # Most of SciPy's constructors refuse such arrays.
    if form in ("dok", "lil"):
        m.dtype = m.dtype.newbyteorder()
    else:
        for name in ("data", "indices", "indptr", "offsets"):
            if hasattr(m, name):
                setattr(m, name, swapped(getattr(m, name)))
    a = bitspmv.Matrix(m, dtype=None if dtype == "int32" else m.dtype, updatable=True)
    assert_holds(a, expected.astype(a.dtype))
    a.update_values(m)
    x, out = integers(18, dtype), swapped(np.ones(24, a.dtype))
    assert a.multiply(swapped(x), out, beta=2).tolist() == (expected @ x + 2).tolist()
    assert not m.dtype.isnative


@pytest.mark.parametrize("make", [sp.dia_array, sp.dia_matrix])
def test_takes_diagonals_in_the_other_byte_order(make):
    m = make((swapped(np.arange(1.0, 7).reshape(2, 3)), swapped(np.array([0, 1]))), shape=(3, 3))
    assert (bitspmv.Matrix(m) @ [1, 10, 100]).tolist() == [51, 620, 300]


def test_takes_strided_arrays_and_unused_room():
    m = pattern()
    m.data = np.repeat(np.append(m.data, 9.0), 2)[::2]
    m.indices = np.append(m.indices, -1)
    assert_holds(bitspmv.Matrix(m), pattern())


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64"])
def test_holds_integers_as_doubles(dtype):
    m = abs(pattern()).astype(dtype)
    assert_holds(bitspmv.Matrix(m), m.astype("float64"))


@pytest.mark.parametrize("dtype", DTYPES)
def test_converts_to_the_dtype_that_is_named(place, dtype):
    assert_holds(place.matrix(pattern(), dtype=dtype), pattern().astype(dtype))


def test_takes_torchs_names_for_types_and_the_cpu():
    torch = need("torch")
    a = bitspmv.Matrix(pattern(), torch.device("cpu", 0), dtype=torch.complex64)
    assert (a.device, a.dtype) == ("cpu", np.complex64)


def test_copies_another_matrix_or_its_adjoint(place):
    m = pattern(dtype="complex64")
    a = place.matrix(m)
    assert bitspmv.Matrix(a).device == a.device
    assert_holds(bitspmv.Matrix(a.H, "cpu"), m.conj().T)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 4)])
def test_may_be_empty(place, shape):
    a = bitspmv.Matrix(sp.csr_array(shape), place.device)
    assert (a.shape, a.nnz, len(a.diagonal())) == (shape, 0, min(shape))
    assert_same(place.host(a @ place.array(np.ones(shape[1]))), np.zeros(shape[0]))
    assert_same(place.host(a.T @ place.array(np.ones((shape[0], 2)))), np.zeros((shape[1], 2)))
    assert "0 entries" in repr(a)
    assert a.tocsr().shape == shape


@pytest.mark.parametrize("accumulate", ["segmented", "atomic"])
@pytest.mark.parametrize("blocks", ["tile", "band", "segment"])
def test_passes_its_options_on(place, blocks, accumulate):
    m, x = pattern(), integers(23)
    a = place.matrix(m, blocks=blocks, accumulate=accumulate, threads=1)
    assert f", {blocks} blocks" in repr(a)
    assert_same(place.host(a.T @ place.array(x)), m.T @ x)


def test_repr_gives_shape_type_device_and_plan():
    m = laplacian(64)
    small, full = (repr(bitspmv.Matrix(m, blocks="band", compress=on)) for on in (True, False))
    assert small.startswith("<bitspmv.Matrix 4096x4096 float64 on cpu, 20224 entries, band blocks")
    assert float(small.split()[-4]) < 2 < 8 < float(full.split()[-4])
    a = bitspmv.Matrix(pattern(dtype="complex64"), updatable=True)
    assert repr(a.H).startswith("<bitspmv.Matrix 17x23 complex64")
    assert repr(a.H).endswith("transposed, conjugated, updatable>")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"device": "gpu"}, ValueError, "device is 'gpu', but must be 'cpu', 'cuda' or 'cuda:N'"),
        ({"device": "cuda:-1"}, ValueError, "device is"),
        ({"blocks": "csr"}, ValueError, "blocks is 'csr', but must be one of"),
        ({"accumulate": "fast"}, ValueError, "accumulate is 'fast'"),
        ({"threads": -1}, ValueError, "threads is -1"),
        ({"threads": 2**40}, ValueError, "must be from 0 to 4096"),
        ({"expected_products": 0}, ValueError, "expected_products is 0"),
        ({"vectors": -1}, ValueError, "vectors is -1"),
        ({"dtype": "int32"}, TypeError, "dtype is int32"),
    ],
)
def test_refuses_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        bitspmv.Matrix(pattern(), **options)


def test_refuses_to_drop_imaginary_parts(place):
    with pytest.raises(TypeError, match="complex128, which cannot be stored as float64"):
        place.matrix(pattern(dtype="complex128"), dtype="float64")


@pytest.mark.parametrize("m", [np.eye(3), [[1.0]], "a.mtx", None])
def test_refuses_what_is_not_sparse(m):
    with pytest.raises(TypeError, match=f"must be a sparse matrix.*not {type(m).__name__}"):
        bitspmv.Matrix(m)


def test_refuses_bad_arrays():
    for name, change, error, message in [
        ("indices", lambda array: array + 1, ValueError, "column"),
        ("indptr", lambda array: array[1:], ValueError, "offsets has 23 elements"),
        ("data", lambda array: array[1:], ValueError, "but values has"),
        ("data", lambda array: array[:, None], ValueError, "must be vectors"),
        ("indices", lambda array: array + 0.5, TypeError, "must be integers"),
    ]:
        m = pattern()
        setattr(m, name, change(getattr(m, name)))
        with pytest.raises(error, match=message):
            bitspmv.Matrix(m)


def test_refuses_too_many_columns():
    with pytest.raises(ValueError, match="cols is 2147483648"):
        bitspmv.Matrix(sp.csr_array((1, 2**31)))


@pytest.mark.filterwarnings("ignore:Sparse")
def test_refuses_tensors_that_are_no_sparse_matrix():
    torch = need("torch")
    for m, error, message in [
        (torch.eye(2), TypeError, "dense tensor"),
        (torch.ones(2, 2, 2).to_sparse_csr(), ValueError, "two dimensions"),
        (torch.ones(2, 2).to_sparse(1), ValueError, "dense dimension"),
        (torch.eye(4).to_sparse_bsr((2, 2)), TypeError, "sparse_bsr; convert it"),
    ]:
        with pytest.raises(error, match=message):
            bitspmv.Matrix(m)


def test_says_when_there_is_no_such_gpu():
    with pytest.raises((RuntimeError, ValueError), match=r"GPU|CUDA"):
        bitspmv.Matrix(pattern(), f"cuda:{bitspmv.gpu_count() + 64}")
