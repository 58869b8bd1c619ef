import gzip
import io
import os

import numpy as np
import pytest
import scipy.io
from places import assert_same, integers, pattern

import bitspmv

SYMMETRIC = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 0.1\n2 1 3\n"
DENSE = np.array([[0.1, 3], [3, 0]])


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_reads_what_scipy_writes(place, tmp_path, dtype):
    m, x = pattern(dtype=dtype), integers(17, dtype)
    scipy.io.mmwrite(tmp_path / "a.mtx", m)
    a = bitspmv.mmread(tmp_path / "a.mtx", device=place.device, blocks="tile")
    assert (a.dtype, a.nnz) == (dtype, m.nnz)
    assert "tile" in repr(a)
    assert_same(place.host(a @ place.array(x)), m @ x)


def test_takes_any_kind_of_path_or_open_file(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9 \xc3\xa9.mtx.gz")
    packed = gzip.compress(SYMMETRIC.encode())
    path.write_bytes(packed)
    for source in (path, str(path), bytes(path), io.BytesIO(packed), io.StringIO(SYMMETRIC)):
        assert_same(bitspmv.mmread(source).tocsr().toarray(), DENSE)


@pytest.mark.parametrize("dtype", ["float32", "complex64", "complex128"])
def test_reads_in_the_dtype_that_is_named(dtype):
    a = bitspmv.mmread(io.StringIO(SYMMETRIC), dtype=dtype)
    assert_same(a.tocsr().toarray(), DENSE.astype(dtype))


def test_reads_a_matrix_with_no_entries():
    a = bitspmv.mmread(io.StringIO("%%MatrixMarket matrix coordinate real general\n2 3 0\n"))
    assert (a.shape, a.nnz) == ((2, 3), 0)


def test_errors_name_the_file_the_line_and_the_cause(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.mtx")
    with pytest.raises(FileNotFoundError):
        bitspmv.mmread(path)
    path.write_text(SYMMETRIC.replace("2 1 3", "3 1 3"))
    with pytest.raises(ValueError, match=r"caf.*\.mtx.*4.*row"):
        bitspmv.mmread(path)
    with pytest.raises(ValueError, match="1e300"):
        bitspmv.mmread(io.StringIO(SYMMETRIC.replace("0.1", "1e300")), dtype="float32")
    complex_file = "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 0 1\n"
    with pytest.raises(TypeError, match="cannot be stored as float64"):
        bitspmv.mmread(io.StringIO(complex_file), dtype="float64")
