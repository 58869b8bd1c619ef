import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from places import assert_same, integers, laplacian, need, pattern

import bitspmv


def lets_another_thread_run(work):
    """With so long a switch interval, the other thread runs only if `work` gives the GIL up."""
    go, has_run = threading.Event(), []
    other = threading.Thread(target=lambda: has_run.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(2000):
            work()
            if has_run:
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_releases_the_gil():
    m = laplacian(100)
    a, x = bitspmv.Matrix(m, updatable=True), np.ones(m.shape[0])
    column, out, columns = x[:, None], np.ones((m.shape[0], 1)), np.ones((m.shape[0], 4))
    assert not lets_another_thread_run(lambda: sum(range(1000)))
    assert lets_another_thread_run(lambda: a @ x)
    assert lets_another_thread_run(lambda: a.multiply(column, out))
    assert lets_another_thread_run(lambda: a @ columns)
    assert lets_another_thread_run(lambda: a.multiply(columns[:, :2], columns[:, 2:]))
    assert lets_another_thread_run(lambda: a.relax(x, out[:, 0]))
    assert lets_another_thread_run(lambda: a.update_values(m.data))
    assert lets_another_thread_run(lambda: bitspmv.Matrix(m))


def test_threads_share_a_matrix_while_its_transpose_is_built(place):
    m, x = pattern(600, 600), integers(600)
    for _ in range(5):
        a, given = place.matrix(m), place.array(x)
        with ThreadPoolExecutor(4) as pool:
            results = [pool.submit(view.matvec, given) for view in [a, a.T] * 8]
        for result, expected in zip(results, [m @ x, m.T @ x] * 8, strict=True):
            assert_same(place.host(result.result()), expected)


def test_a_product_on_the_cpu_never_sees_half_an_update():
    m = laplacian(150)
    a, x = bitspmv.Matrix(m, updatable=True, threads=1), integers(m.shape[0])
    y = m @ x
    with ThreadPoolExecutor(1) as pool:
        updates = pool.submit(lambda: [a.update_values(v) for v in [-m.data, m.data] * 100])
        while not updates.done():
            result = a @ x
            assert np.array_equal(result, y) or np.array_equal(result, -y)
    updates.result()


def test_wider_vectors_see_the_last_of_another_threads_updates():
    m = laplacian(150).astype("float32")
    a, x = bitspmv.Matrix(m, updatable=True), integers(m.shape[0])
    for scale in range(2, 7):
        with ThreadPoolExecutor(1) as pool:
            product = pool.submit(a.matvec, x)
            time.sleep(0.002)
            a.update_values(scale * m.data)
        product.result()
        assert_same(a @ x, scale * (m @ x))


def overtakes_busy_threads(change, m):
    """Whether `change` ends before threads that multiply without a pause have had ten turns each.
    A product outlasts a time slice, so one of them or another is nearly always inside one."""
    a = bitspmv.Matrix(m, updatable=True, blocks="band", threads=1)
    threads, x, turns = 6, np.ones(m.shape[1]), []
    all_run, is_done = threading.Barrier(threads + 1), threading.Event()

    def multiply():
        a @ x
        all_run.wait()
        while not is_done.is_set() and len(turns) < 10 * threads:
            turns.append(len(a @ x))

    with ThreadPoolExecutor(threads) as pool:
        for _ in range(threads):
            pool.submit(multiply)
        all_run.wait()
        while len(turns) < threads:
            time.sleep(0.001)
        change(a)
        is_done.set()
        return len(turns) < 10 * threads


def test_a_change_does_not_wait_for_products_that_start_after_it():
    m = sp.diags([1.0] * 40, range(40), shape=(100_000, 100_039), format="csr")
    for change in (lambda a: a.T @ np.ones(100_000), lambda a: a.update_values(m.data)):
        # On a busy machine the thread that makes the change may not run for many turns.
        assert any(overtakes_busy_threads(change, m) for _ in range(5))


def output_of(script, **environment):
    command = [sys.executable, "-W", "ignore", "-c", script]
    return subprocess.check_output(command, env=os.environ | environment, timeout=120).decode()


BUSY_DAEMON = """
import os, signal, threading, time, numpy, scipy.sparse, bitspmv
a, x = bitspmv.Matrix(scipy.sparse.identity(10**5)), numpy.ones(10**5)
def work():
    while True:
        a @ x
threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
"""
FORK = """
if os.fork() == 0:
    signal.alarm(20)
    os._exit(0 if ({}).sum() == 10**5 else 1)
print(os.wait()[1], end="")
"""


def test_the_interpreter_exits_while_a_daemon_thread_multiplies():
    for _ in range(3):
        assert output_of(BUSY_DAEMON + "print('done')") == "done\n"


def test_a_child_that_is_forked_during_a_product_can_use_the_matrix():
    assert output_of(BUSY_DAEMON + 5 * FORK.format("a.T @ x")) == "00000"


def test_a_child_does_not_wait_for_threads_that_only_torch_had():
    need("torch")
    script = "import os, signal, scipy.sparse, torch, bitspmv; torch.set_num_threads(2)\n"
    script += "x = torch.ones(10**5, dtype=torch.float64); torch.ones(10**6).sum()"
    product = "(bitspmv.Matrix(scipy.sparse.identity(10**5), threads=2) @ x).numpy()"
    assert output_of(script + FORK.format(product)) == "0"


def test_a_child_that_is_the_first_to_import_does_not_wait_for_torchs_threads():
    need("torch")
    script = "import os, signal, scipy.sparse, torch; torch.set_num_threads(2)\n"
    script += "x = torch.ones(10**5, dtype=torch.float64); torch.ones(10**6).sum()"
    product = "(__import__('bitspmv').Matrix(scipy.sparse.identity(10**5), threads=2) @ x).numpy()"
    assert output_of(script + FORK.format(product)) == "0"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_goes_to_a_forked_worker():
    m = laplacian(150)
    a, x = bitspmv.Matrix(m, compress=False), integers(m.shape[0])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same(pool.apply_async(a.matvec, (x,)).get(60), m @ x)


COUNT_THREADS = """
import pathlib, time, numpy, scipy.sparse, bitspmv
def names():
    return [path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/comm")]
before = len(names())
bitspmv.Matrix(scipy.sparse.identity(10**6), threads=3) @ numpy.ones(10**6)
time.sleep(0.5)
print(len(names()) - before, names().count("bitspmv\\n"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it lists threads in /proc")
@pytest.mark.parametrize(("binding", "expected"), [("false", "2 2"), ("true", "2 0")])
def test_numpy_gets_threads_that_yield_unless_openmp_binds_its_own(binding, expected):
    """OpenMP's threads and those of NumPy's BLAS would starve one another in a solver."""
    assert output_of(COUNT_THREADS, OMP_PROC_BIND=binding).strip() == expected
