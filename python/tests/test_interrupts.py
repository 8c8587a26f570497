import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from costsect import Session, bisect, solve

FAULT = LookupError("mine")


def failing_after(calls):
    remaining = iter(range(calls))

    def function(x):
        if next(remaining, None) is None:
            raise FAULT
        return x % 1000 + 1

    return function


@pytest.mark.parametrize(
    "call",
    [
        lambda: solve(100, costs=failing_after(5)),
        lambda: solve(10**12, costs=failing_after(100)),
        lambda: solve(10**12, weights=failing_after(100), objective="expected"),
        lambda: bisect(range(100), failing_after(2)),
        lambda: bisect(range(100), bool, setup=failing_after(2)),
        lambda: bisect(range(10**12), bool, costs=failing_after(100)),
        lambda: bisect(range(10**12), bool, weights=failing_after(100), flaky=True),
    ],
)
def test_an_exception_comes_through_unchanged(call):
    with pytest.raises(LookupError) as caught:
        call()
    assert caught.value is FAULT
    assert caught.traceback[-1].name == "function"


def test_a_solve_lets_other_threads_run_and_stops_on_ctrl_c():
    main, has_ended = threading.main_thread().ident, threading.Event()

    def interrupt():
        # Python can only see the same instruction twice while that one runs without the GIL.
        places = [None]
        while not has_ended.wait(0.05):
            frame = sys._current_frames()[main]
            places.append((frame.f_code, frame.f_lasti))
            if frame.f_code is solve.__code__ and places[-1] == places[-2]:
                os.kill(os.getpid(), signal.SIGINT)
                return

    # A shell starts a background job with this signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            solve(costs=[2**100 + x * x for x in range(3000)], objective="expected", method="table")
    finally:
        has_ended.set()
        signal.signal(signal.SIGINT, handler)
    assert solve(10).cost == 16


def average(count):
    return solve(count, objective="expected", method="tiles").cost


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_solving_works_after_a_fork():
    expected = average(200)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(average, [200]) == expected


def test_threads_may_share_a_session():
    session = Session(range(100))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda x: (session.tell(x, x >= 42), session.result()), range(100)))
    assert session.result().first_bad == 42
