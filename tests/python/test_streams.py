"""The caller's current stream, and CUDA graphs."""

from contextlib import contextmanager

import numpy as np
import pytest
from places import Place, assert_same, integers, pattern

import bitspmv

SPIN_CYCLES = 200_000_000


@contextmanager
def side_stream(place):
    """It does not wait for the default stream, so work that strays there is out of order."""
    cuda = place.xp.cuda
    if place.library == "torch":
        cuda.synchronize()
        with cuda.stream(stream := cuda.Stream()):
            yield stream
    else:
        cuda.Device().synchronize()
        with cuda.Stream(non_blocking=True) as stream:
            yield stream
    stream.synchronize()


def keep_busy(place):
    if place.library == "torch":
        place.xp.cuda._sleep(SPIN_CYCLES)
        return
    source = f"""extern "C" __global__ void spin() {{
        for (long long start = clock64(); clock64() - start < {SPIN_CYCLES};) {{}}
    }}"""
    place.xp.RawKernel(source, "spin")((1,), (1,), ())


def capture(place, work):
    """A function that replays `work` and waits for it."""
    with side_stream(place) as stream:
        if place.library == "torch":
            graph = place.xp.cuda.CUDAGraph()
            with place.xp.cuda.graph(graph):
                work()
        else:
            stream.begin_capture()
            try:
                work()
            finally:
                graph = stream.end_capture()

    def replay():
        with side_stream(place):
            graph.replay() if place.library == "torch" else graph.launch()

    return replay


def split_rows():
    """Its rows span many blocks, so that products use the matrix's scratch memory."""
    return pattern(8, 20_000)


def test_a_product_is_queued_in_the_current_stream(gpu_place):
    m, x = split_rows(), integers(20_000)
    a, given, late = gpu_place.matrix(m), gpu_place.array(x * 0), gpu_place.array(x)
    with side_stream(gpu_place) as stream:
        # The first round loads the library's kernels and fills its pool, which may wait.
        for scale in (2, 3):
            keep_busy(gpu_place)
            given[...] = late * scale
            y = a @ given
            is_done = stream.query() if gpu_place.library == "torch" else stream.done
            assert_same(gpu_place.host(y), m @ x * scale)
            del y
    assert not is_done


def test_a_matrix_may_be_dropped_while_its_product_is_queued(gpu_place):
    m, x = split_rows(), integers(20_000)
    a, given, other = gpu_place.matrix(m), gpu_place.array(x), -m
    with side_stream(gpu_place):
        keep_busy(gpu_place)
        y = a @ given
        del a
        in_its_memory = bitspmv.Matrix(other, "cuda")
        assert_same(gpu_place.host(y), m @ x)
        assert_same(gpu_place.host(in_its_memory @ given), other @ x)


def test_building_updating_and_exporting_follow_the_current_stream(gpu_place):
    m = pattern()
    source, late = gpu_place.sparse(m * 0), gpu_place.array(m.data)
    values = source.values() if gpu_place.library == "torch" else source.data
    x = gpu_place.array(np.ones(17))
    with side_stream(gpu_place):
        for _ in range(2):
            values[...] = 0
            keep_busy(gpu_place)
            values[...] = late
            a = bitspmv.Matrix(source, updatable=True)
            assert_same(a.tocsr().data, m.data)

            keep_busy(gpu_place)
            a.update_values(late * 2)
            assert_same(a.tocsr().data, 2 * m.data)

            keep_busy(gpu_place)
            y = a @ x
            a.update_values(3 * m.data)
            assert_same(gpu_place.host(y), 2 * m @ np.ones(17))


@pytest.mark.parametrize("options", [{"transpose": True}, {"accumulate": "atomic"}])
def test_a_graph_captures_first_products_and_an_update(gpu_place, options):
    m, x, z = split_rows(), integers(20_000), integers(8)
    a = gpu_place.matrix(m, updatable=True, **options)
    given, y, values, left, right = map(gpu_place.array, (x, z * 0, m.data, z, x * 0))

    def work():
        a.update_values(values)
        a.multiply(given, y, alpha=2, beta=1)
        a.T.multiply(left, right)

    replay = capture(gpu_place, work)
    assert not gpu_place.host(y).any()
    replay()
    assert_same(gpu_place.host(y), 2 * (m @ x))
    given *= 3
    values *= 5
    replay()
    assert_same(gpu_place.host(y), 32 * (m @ x))
    assert_same(gpu_place.host(right), 5 * (m.T @ z))


def test_wider_vectors_see_a_replayed_update(gpu_place):
    m, x = pattern(dtype="float32"), integers(17)
    a, values = gpu_place.matrix(m, updatable=True), gpu_place.array(2 * m.data)
    replay = capture(gpu_place, lambda: a.update_values(values))
    assert_same(gpu_place.host(a @ gpu_place.array(x)), m @ x)
    replay()
    assert_same(gpu_place.host(a @ gpu_place.array(x)), 2 * (m @ x))


def test_a_torch_graph_captures_the_operator_on_any_layout():
    place = Place("torch", "cuda")
    m, x = pattern(), integers((17, 3))
    a, given, results = place.matrix(m), place.array(x), []
    replay = capture(place, lambda: results.extend([a @ given, a @ given[:, 1]]))
    given *= 2
    replay()
    assert_same(place.host(results[0]), 2 * (m @ x))
    assert_same(place.host(results[1]), 2 * (m @ x[:, 1]))


@pytest.mark.parametrize("prepared", [1, 5])
def test_a_graph_captures_several_vectors_and_outlives_wider_scratch(gpu_place, prepared):
    m, x = split_rows(), integers((20_000, 9))
    a, given = gpu_place.matrix(m, vectors=prepared), gpu_place.array(x)
    out = gpu_place.array(np.zeros((8, 5)))
    replay = capture(gpu_place, lambda: a.multiply(given[:, :5], out, beta=1))
    assert a._stored.engine.vectors() == prepared
    replay()
    assert_same(gpu_place.host(a @ given), m @ x)
    replay()
    assert_same(gpu_place.host(out), 2 * (m @ x[:, :5]))


def test_a_graph_captures_sweeps(gpu_place):
    m, x, b = pattern(17, 17), integers(17), integers(17, seed=1)
    a = gpu_place.matrix(m)
    given, y, rhs = map(gpu_place.array, (x, x * 0, b))
    replay = capture(gpu_place, lambda: a.relax(a.relax(given, y, b=rhs), given, b=rhs))
    for _ in range(2):
        assert_same(gpu_place.host(given), x)
        replay()
        for _ in range(2):
            x = x + b - m @ x
    assert_same(gpu_place.host(given), x)


def test_a_capture_cannot_build_the_transpose_and_says_what_to_do(gpu_place):
    m, z = pattern(), integers(23)
    a, given, out = gpu_place.matrix(m), gpu_place.array(z), gpu_place.array(np.zeros(17))

    def work():
        a.multiply(out, given, beta=1)
        with pytest.raises(ValueError, match=r"captur.*transpose=True"):
            a.T.multiply(given, out)

    capture(gpu_place, work)
    assert_same(gpu_place.host(a.T @ given), m.T @ z)
