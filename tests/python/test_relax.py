"""Matrix.relax, beside plain arithmetic on small integers."""

import numpy as np
import pytest
from places import DTYPES, assert_same, integers, pattern

import bitspmv


@pytest.mark.parametrize("dtype", DTYPES)
def test_each_part_may_be_left_out(place, dtype):
    m = pattern(17, 17, dtype)
    x, y, b, d = (integers(17, dtype, seed) for seed in range(4))
    a, given = place.matrix(m), place.array(x)
    assert_same(place.host(a.relax(given)), x - m @ x)
    assert_same(place.host(a.relax(given, b=place.array(b), gamma=0)), b - m @ x)
    out = place.array(y * np.nan)
    assert_same(place.host(a.relax(given, out, scale=place.array(d))), x - d * (m @ x))

    out, alpha = place.array(y), 2j if "complex" in dtype else np.float32(2)
    parts = {"b": place.array(b), "scale": place.array(d), "beta": -1, "gamma": 0.5}
    assert a.relax(given, out, alpha=alpha, **parts) is out
    assert_same(place.host(out), alpha * d * (b - m @ x) - y + 0.5 * x)


def test_b_may_be_out_and_inputs_may_be_strided_or_narrower(place):
    m, x, b = pattern(17, 17, "complex128"), integers(34), integers(17, "complex128", 1)
    d, out = integers(17, "int8", 2), place.array(b)
    place.matrix(m).relax(place.array(x)[::2], out, b=out, scale=place.array(d))
    assert_same(place.host(out), d * (b - m @ x[::2]) + x[::2])


def test_refuses_bad_arguments_and_leaves_out_alone(place):
    a = place.matrix(pattern(17, 17, "float32"))
    x, out, wide = (place.array(np.ones(size, "float32")) for size in (17, 17, 34))
    doubles = place.array(np.ones(17))
    for change, error, message in [
        ({"x": x[:, None]}, ValueError, r"x has shape \(17, 1\), but relax needs \(17,\)"),
        ({"b": wide}, ValueError, r"b has shape \(34,\)"),
        ({"scale": x[:0]}, ValueError, r"scale has shape \(0,\)"),
        ({"b": doubles}, TypeError, "b has dtype float64, but relax works in the matrix's float32"),
        ({"out": doubles}, TypeError, "out has dtype float64"),
        ({"out": wide}, ValueError, r"out has shape \(34,\)"),
        ({"out": wide[::2]}, ValueError, "must be contiguous"),
        ({"out": None, "beta": 1}, ValueError, "no out"),
        ({"gamma": 1j}, TypeError, "gamma is 1j"),
        ({"alpha": "2"}, TypeError, "alpha must be a number"),
        ({"x": out}, ValueError, "x and y overlap"),
        ({"scale": out}, ValueError, "scale and y overlap"),
    ]:
        with pytest.raises(error, match=message):
            a.relax(**({"x": x, "out": out} | change))
    with pytest.raises(ValueError, match="no transposed view"):
        a.T.relax(x, out)
    with pytest.raises(ValueError, match=r"square matrix, but this one has shape \(23, 17\)"):
        place.matrix(pattern()).relax(x, out)
    assert (place.host(out) == 1).all()


def test_takes_lists_and_warns_of_a_lost_factor():
    m = pattern(17, 17)
    assert_same(bitspmv.Matrix(m).relax([1] * 17, b=[2.0] * 17), 3 - m @ np.ones(17))
    with pytest.warns(RuntimeWarning, match="gamma is 1e-60, which underflows float32"):
        bitspmv.Matrix(m, dtype="float32").relax(np.ones(17, "float32"), gamma=1e-60)


def test_tensors_stay_among_themselves_and_autograd_sees_the_write(torch_place):
    a, x = torch_place.matrix(pattern(17, 17)), torch_place.array(np.ones(17))
    with pytest.raises(TypeError, match="b must be a PyTorch tensor as x is, not ndarray"):
        a.relax(x, b=np.ones(17))
    weights, saved = x.clone().requires_grad_(), x.clone()
    with pytest.raises(ValueError, match="scale requires a gradient"):
        a.relax(x, scale=weights)
    loss = (saved * weights).sum()
    a.relax(x, saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
