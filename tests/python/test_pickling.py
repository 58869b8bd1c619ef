import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from places import DTYPES, assert_same, integers, pattern, untidy

import bitspmv


def round_trip(a):
    return pickle.loads(pickle.dumps(a))


def restored(state):
    a = object.__new__(bitspmv.Matrix)
    a.__setstate__(state)
    return a


@pytest.mark.parametrize("dtype", DTYPES)
def test_keeps_values_options_device_and_view(place, dtype):
    m, x = pattern(dtype=dtype), integers(23, dtype)
    a = place.matrix(m, blocks="tile", compress=False).H
    b = round_trip(a)
    assert repr(b) == repr(a)
    assert_same(place.host(b @ place.array(x)), m.conj().T @ x)
    assert_same(place.host(b.diagonal()), m.diagonal().conj())


def test_keeps_every_bit():
    values = np.array([0.0, -0.0, np.inf, np.nan, 5e-324])
    a = round_trip(bitspmv.Matrix(sp.csr_array((values, np.arange(5), [0, 5]))))
    assert a.tocsr().data.tobytes() == values.tobytes()


@pytest.mark.parametrize("duplicate", [round_trip, copy.copy, copy.deepcopy])
def test_a_copy_is_updated_on_its_own(place, duplicate):
    m = pattern()
    a = place.matrix(m, updatable=True)
    b = duplicate(a)
    b.update_values(place.array(2 * m.data))
    assert_same(a.tocsr().data, m.data)
    assert_same(b.tocsr().data, 2 * m.data)


def unsorted_csr():
    return sp.csr_array(([1.0, 2.0, 3.0], [2, 1, 0], [0, 1, 1, 3]), shape=(3, 3))


@pytest.mark.parametrize("make", [untidy, unsorted_csr, lambda: pattern().tocsc()])
def test_a_copy_refuses_values_in_an_order_that_it_lacks(place, make):
    m = make()
    b = round_trip(round_trip(place.matrix(m, updatable=True)))
    assert_same(b.tocsr().toarray(), m.toarray())
    with pytest.raises(ValueError, match="built in another order"):
        b.update_values(place.array(m.data))


def test_names_nothing_private_and_nothing_of_numpy():
    a = bitspmv.Matrix(pattern(), threads=np.int64(1), updatable=np.True_)
    assert b"bitspmv._" not in pickle.dumps(a)
    assert b"numpy." not in pickle.dumps(a)


def test_loads_without_its_gpu():
    state = bitspmv.Matrix(pattern()).__getstate__() | {"device": "cuda:99", "library": "cupy"}
    with pytest.warns(UserWarning, match="there is no cuda:99"):
        assert_same(restored(state).tocsr().toarray(), pattern().toarray())


def test_keeps_the_counts_that_were_asked_for():
    a = bitspmv.Matrix(pattern(), expected_products=7, vectors=2)
    a.prepare_vectors(5)
    a @ np.ones((17, 9))
    options = round_trip(a).__getstate__()["options"]
    assert (options["expected_products"], options["vectors"]) == (7, 5)


def test_refuses_a_later_format():
    with pytest.raises(ValueError, match="format 4 by a later bitspmv"):
        restored({"version": 4})


def test_loads_format_1():
    """The file is never rewritten: it stands for what users have stored."""
    a = pickle.loads((Path(__file__).parent / "format1.pickle").read_bytes())
    assert_same(a.tocsr().toarray(), np.array([[1, 0], [0, -3j], [2 - 1j, 4]], "complex64"))
    assert "band blocks" in repr(a)
    a.H.update_values([1, 2, 3, 4])
    assert_same(a @ np.ones(2, "complex64"), np.array([1, 3, 6], "complex64"))


def test_loads_format_2():
    """Nor is this one."""
    a = pickle.loads((Path(__file__).parent / "format2.pickle").read_bytes())
    assert_same(a @ np.eye(2), np.array([[1.0, 0], [0, -3], [2, 4]]))
    assert "tile blocks" in repr(a)
    options = a.__getstate__()["options"]
    assert (options["expected_products"], options["vectors"]) == (7, 8)


def test_loads_format_3():
    """Nor this one."""
    a = pickle.loads((Path(__file__).parent / "format3.pickle").read_bytes())
    assert_same(a @ np.eye(3), (2 - 1j) * np.array([[1.0, 0, 2], [0, -3, 4]]))
