"""Threads, worker processes, fork, Ctrl-C and exit. A hang fails by its timeout."""
import multiprocessing
import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import parallax
from patterns import A, B, BLOCKS, FAST, pattern, same

PRELUDE = "import os, signal, sys, threading, time, numpy as np, parallax\nfrom patterns import *\n"


def run(script, **environment):
    """It must end well and print nothing on standard error."""
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    result = subprocess.run([sys.executable, "-B", "-W", "ignore::DeprecationWarning", "-c",
                             PRELUDE + "FAST['device'] = 0\n" + textwrap.dedent(script)], text=True,
                            capture_output=True, timeout=300,
                            env=os.environ | {"PYTHONPATH": path} | environment)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_threads_get_their_own_results():
    def work(step):
        second = pattern(-step)
        return parallax.flow(A, second, **FAST), parallax.stereo(A, second, **BLOCKS)

    expected = [work(step) for step in range(1, 5)]
    parallax.release()
    with ThreadPoolExecutor(4) as pool:
        for results, wanted in zip(pool.map(work, [1, 2, 3, 4] * 4), expected * 4):
            assert all(map(same, results, wanted))


def test_another_thread_runs_during_a_call():
    flow = parallax.Flow(**FAST)
    flow(A, B)
    wake, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(wake.wait()))
    thread.start()
    interval = sys.getswitchinterval()
    # So the GIL changes hands only where it is released.
    sys.setswitchinterval(1000)
    try:
        wake.set()
        assert any(flow(A, B) is not None and ran for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_a_spawned_worker():
    flow = parallax.Flow(**FAST)
    expected = flow(A, B)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert same(pool.submit(flow, A, B).result(300), expected)


@pytest.mark.parametrize("use", ["parallax.flow(A, B, **FAST)", "parallax.devices()"])
def test_a_forked_child_is_refused(use):
    assert run(f"""
        {use}
        if os.fork() == 0:
            for call in (lambda: parallax.flow(A, B, **FAST), lambda: parallax.flow(A, B, core_only=True),
                         lambda: list(parallax.Flow().stream([A, B])), parallax.devices):
                try:
                    call()
                except RuntimeError as error:
                    print("fork" in str(error))
            sys.exit()
        assert os.wait()[1] == 0
        parallax.flow(A, B, **FAST)
    """).split() == ["True"] * 4


def test_a_fork_before_the_first_use_works():
    run("""
        child = os.fork()
        parallax.flow(A, B, **FAST)
        assert child == 0 or os.wait()[1] == 0
    """)


def test_a_forked_child_keeps_the_results_that_were_held():
    run("""
        held = parallax.flow(A, B, **FAST)
        stream = parallax.Flow(**FAST).stream([A, B] * 4)
        next(stream)
        expected = held.copy()
        dropped, told = os.pipe()
        if os.fork() == 0:
            os.read(dropped, 1)
            sys.exit(not same(held, expected))
        held[:] = 0
        del held
        parallax.flow(B, A, **FAST)
        os.write(told, b".")
        assert os.wait()[1] == 0 and len(list(stream)) == 6
    """)


def test_ctrl_c_ends_a_long_call():
    run("""
        expected = parallax.stereo(A, B, device=0, **BLOCKS)
        firsts, seconds = (np.broadcast_to(picture, (20_000, *A.shape)) for picture in (A, B))
        handled = []

        def interrupt(number, frame):
            # Were signals held back until the call returns, only one would be handled in its frame.
            handled.extend([number] * (frame.f_code.co_name == "__call__"))
            if len(handled) == 5:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        try:
            parallax.stereo(firsts, seconds, device=0, half=True, **BLOCKS)
            sys.exit("it was not interrupted")
        except KeyboardInterrupt:
            pass
        assert same(parallax.stereo(A, B, device=0, **BLOCKS), expected)
    """)


@pytest.mark.parametrize("ending", [
    "held = parallax.flow(A, B, **FAST)",
    "stream = parallax.Flow(**FAST).stream([A, B] * 9); next(stream)",
    "import atexit; atexit.register(parallax.flow, A, B, **FAST)",
    "threading.Thread(target=lambda: [parallax.flow(A, B, **FAST) for _ in A.flat], daemon=True).start()",
    "threading.Thread(target=lambda: list(parallax.Flow(**FAST).stream([A, B] * 9999)), daemon=True).start()",
])
@pytest.mark.parametrize("seconds", [0.02, 1])
def test_exit_is_clean(ending, seconds):
    run(f"{ending}; time.sleep({seconds})")


def test_a_missing_driver_fails_at_first_use():
    assert "install" in run("""
        parallax.colour_flow(np.zeros((5, 5, 2)))
        flow = parallax.Flow()
        try:
            flow(A, B)
        except RuntimeError as error:
            print(error)
    """, __EGL_VENDOR_LIBRARY_FILENAMES="absent.json")
