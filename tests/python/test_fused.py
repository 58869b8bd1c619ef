"""residual and multiply_dot."""

import numpy as np
import pytest
from places import DTYPES, assert_same, integers, pattern


def number(place, scalar):
    assert scalar.shape == () and isinstance(scalar, (place.kind, np.generic))
    return place.host(scalar.reshape(1))[0]


@pytest.mark.parametrize("dtype", DTYPES)
def test_residual(place, dtype):
    m = pattern(dtype=dtype)
    a = place.matrix(m)
    for ours, theirs in ((a, m), (a.H, m.conj().T)):
        b, x = (integers(size, dtype) for size in theirs.shape)
        expected, given = b - theirs @ x, place.array(b)
        for out in (None, given):
            r, norm = ours.residual(place.array(x), given, out)
            assert (r is given) == (out is given)
            assert_same(place.host(r), expected)
            assert number(place, norm).dtype == np.finfo(dtype).dtype
            assert number(place, norm) == pytest.approx(np.linalg.norm(expected))


@pytest.mark.parametrize("dtype", DTYPES)
def test_multiply_dot(place, dtype):
    m, x, z = pattern(17, 17, dtype), integers(17, dtype), integers(17, dtype, 1)
    a, out = place.matrix(m), place.array(z)
    for (y, dot), expected in [
        (a.multiply_dot(place.array(x)), m @ x),
        (a.T.multiply_dot(place.array(x), out, 2, -1), 2 * m.T @ x - z),
    ]:
        assert_same(place.host(y), expected)
        assert_same(number(place, dot), np.vdot(x, expected))
    assert y is out


def test_bad_arguments_name_the_cause(place):
    a, square = place.matrix(pattern()), place.matrix(pattern(17, 17, "complex64"))
    x, b = place.array(np.ones(17)), place.array(np.ones(23))
    for error, message, call in [
        (ValueError, r"b has shape \(17,\), but residual needs \(23,\)", lambda: a.residual(x, x)),
        (ValueError, "multiply_dot needs a square matrix", lambda: a.multiply_dot(x)),
        (ValueError, "no conjugated or scaled view", lambda: (2 * a).residual(x, b)),
        (ValueError, "no conjugated or scaled view", lambda: square.conj().multiply_dot(x)),
        (ValueError, "nor a conjugated or scaled one", lambda: (-square).relax(x)),
        (TypeError, "x has dtype float64, but multiply_dot", lambda: square.multiply_dot(x)),
        (ValueError, "overlap", lambda: a.residual(b[:17], b, b)),
    ]:
        with pytest.raises(error, match=message):
            call()
