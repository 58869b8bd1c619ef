import numpy as np
import pytest
import scipy.sparse as sp
from places import DTYPES, assert_same, integers, pattern, untidy

import bitspmv


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_new_values_reach_every_view_and_type(place, form, dtype):
    m = untidy(dtype).asformat(form)
    a = place.matrix(m, updatable=True)
    transpose = a.T
    for seed in range(2):
        m.data = integers(len(m.data), dtype, seed)
        a.update_values(place.array(m.data))
        for x_dtype in (dtype, "complex128"):
            x, z = integers(17, x_dtype), integers(23, x_dtype)
            assert_same(place.host(a @ place.array(x)), m @ x)
            assert_same(place.host(transpose @ place.array(z)), m.T @ z)


def test_values_may_be_on_the_host_strided_or_of_another_type(place):
    m = pattern()
    a = place.matrix(m, updatable=True)
    for seed, convert in enumerate(
        [
            lambda values: values.tolist(),
            lambda values: place.array(values.astype("int32")),
            lambda values: place.array(np.repeat(values, 2))[::2],
        ]
    ):
        m.data = integers(m.nnz, seed=seed)
        a.update_values(convert(m.data))
        assert_same(a.tocsr().data, m.data)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_takes_a_sparse_matrix_with_the_same_indices(place, form):
    m = untidy().asformat(form)
    a = place.matrix(m, updatable=True)
    for seed, convert in enumerate([place.sparse, lambda same: same]):
        m.data = integers(len(m.data), seed=seed)
        a.update_values(convert(m))
        assert_same(a.tocsr().toarray(), m.toarray())


def test_notices_a_source_whose_entries_have_moved(place):
    m = sp.csr_array(([1.0, 2.0], [1, 0], [0, 2]))
    a = place.matrix(m, updatable=True)
    m.sort_indices()
    for other in (m, m.tocoo(), sp.csr_array([[0.0, 1.0]]), sp.csr_array([[1.0, 2.0, 0.0]])):
        with pytest.raises(ValueError, match="format, pattern or order of entries differs"):
            a.update_values(place.sparse(other))
    with pytest.raises(ValueError, match="differs"):
        bitspmv.Matrix(sp.diags([1.0, 0, 3]), updatable=True).update_values(sp.diags([0.0, 2, 3]))


def test_a_view_refuses_and_its_copy_takes_the_order_of_tocsr(place):
    m = pattern()
    view = place.matrix(m, updatable=True).T
    with pytest.raises(ValueError, match="update the matrix itself"):
        view.update_values(m.data)
    b = bitspmv.Matrix(view, updatable=True)
    b.update_values(2 * b.tocsr().data)
    assert_same(b.tocsr().toarray(), 2 * m.T.toarray())


def test_a_block_matrix_keeps_the_order_of_its_data():
    m = sp.bsr_array(pattern(24, 18), blocksize=(2, 3))
    a = bitspmv.Matrix(m, updatable=True)
    m.data = integers(m.data.shape)
    a.update_values(m.data.ravel())
    assert_same(a.tocsr().toarray(), m.toarray())


def test_refusals_change_nothing(place):
    m = pattern()
    with pytest.raises(ValueError, match="built with updatable=True"):
        place.matrix(m).update_values(place.array(m.data))
    a = place.matrix(m, updatable=True)
    for values, error, message in [
        (m.data[1:], ValueError, f"values has {m.nnz - 1} elements.* built from {m.nnz}"),
        (m.data[:, None], ValueError, "must be a vector"),
        (m.data * 1j, TypeError, "cannot be stored as float64"),
    ]:
        with pytest.raises(error, match=message):
            a.update_values(place.array(values))
    assert_same(a.tocsr().data, m.data)


def test_a_cpu_matrix_refuses_values_on_a_gpu(gpu_place):
    m = pattern()
    with pytest.raises(ValueError, match="on cuda:0, but the matrix is on cpu"):
        bitspmv.Matrix(m, updatable=True).update_values(gpu_place.array(m.data))
