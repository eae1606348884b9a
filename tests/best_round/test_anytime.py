"""An answer at any time: limits, stops, callbacks and Ctrl-C. `tests.benchmarks.proof_times` times them."""

import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from functools import cache

import pytest

import kingsolve
from kingsolve.best_round.solve import MAX_PLANS
from tests.rules.known_cases import CASES

from .positions import known
from .referee import ENGINES, checked, proved

ASKED = known("table/basic-2p-round3.json")
ENDLESS = {"best": MAX_PLANS, "differ": "deliveries"}  # far more work than any test waits for
each_engine = pytest.mark.parametrize("engine", ENGINES)


@cache
def optimum():
    return proved(ASKED, "search").value


def assert_honest(solution):
    assert solution.value <= optimum() <= solution.bound
    assert solution.status == "feasible" or solution.value == solution.bound


def assert_no_solver_thread():
    deadline = time.monotonic() + 5  # a thread that Ctrl-C caught at its start ends by itself
    while any(
        thread.name.startswith(("kingsolve-cpsat", "kingsolve-search")) for thread in threading.enumerate()
    ):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@each_engine
@pytest.mark.parametrize("work", [1, 30, 1000, 30_000])
def test_a_work_limit_is_honest_and_repeats_exactly(engine, work):
    first, second = (checked(ASKED, engine, work=work) for _ in range(2))
    assert_honest(first)
    assert replace(first, seconds=0) == replace(second, seconds=0)
    assert first.status == "feasible" or work > 30


@pytest.mark.parametrize(("engine", "assist"), [("search", True), ("cpsat", True), ("cpsat", False)])
def test_no_time_at_all_still_gives_a_legal_plan(engine, assist):
    solution = checked(ASKED, engine, time_limit=0, assist=assist)
    assert solution.status == "feasible"
    assert_honest(solution)


@each_engine
def test_a_generous_limit_changes_no_value(engine):
    assert proved(ASKED, engine, time_limit=1e6).value == optimum()


@each_engine
def test_a_stop_keeps_the_plan_that_was_last_reported(engine):
    stop, values = threading.Event(), []

    def stop_at_the_first_improvement(progress):
        values.append(progress.value)
        if progress.value > values[0]:
            stop.set()

    solution = checked(ASKED, engine, stop=stop, on_progress=stop_at_the_first_improvement)
    assert (solution.status, solution.value) == ("feasible", values[-1])
    assert solution.value > values[0]
    assert_honest(solution)


@each_engine
@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_from_another_thread(engine, threads):
    stop = threading.Event()
    threading.Timer(0.1, stop.set).start()
    solution = checked(ASKED, engine, stop=stop, threads=threads, **ENDLESS)
    assert stop.is_set()
    assert len(solution.alternatives) < MAX_PLANS - 1
    assert_honest(solution)
    assert_no_solver_thread()


@each_engine
def test_progress_closes_in_on_the_optimum(engine):
    heard, threads = [], set()

    def listen(progress):
        heard.append(progress)
        threads.add(threading.current_thread())

    proved(ASKED, engine, on_progress=listen)
    values, bounds, times = zip(*((one.value, one.bound, one.seconds) for one in heard), strict=True)
    assert (values, bounds[::-1], times) == tuple(tuple(sorted(one)) for one in (values, bounds, times))
    assert values[0] < values[-1] == bounds[-1] == optimum()
    assert threads == {threading.current_thread()}
    state = kingsolve.load(ASKED.position)
    assert tuple(kingsolve.check_plan(state, one.plan.to_dict()).score for one in heard) == values


@each_engine
@pytest.mark.parametrize("name", ["table/basic-2p-round3.json", "hard/clint-4p-round4.json"])
def test_threads_keep_the_optimum_and_report_in_the_callers_thread(engine, name):
    state, threads = kingsolve.load(CASES / name), set()
    found = kingsolve.solve_round(
        state, engine=engine, threads=3, on_progress=lambda _: threads.add(threading.current_thread())
    )
    assert (found.status, found.value) == ("optimal", 173 if "clint" in name else optimum())
    assert threads == {threading.current_thread()}


def test_the_bound_falls_and_the_first_plans_are_strong():
    hard = CASES / "hard" / "corey-6p-round4.json"
    early, later = (kingsolve.solve_round(hard, engine="search", work=work) for work in (3000, 300_000))
    assert later.status == "feasible"
    assert 141 <= later.value <= 145 <= later.bound <= early.bound - 15


@each_engine
def test_an_error_in_any_call_of_the_callback_comes_out(engine):
    asked, heard = known("example.toml"), []
    asked.solve(engine, on_progress=heard.append)
    assert len(heard) > 2
    # How often the kernels report depends on the clock, so fail at moments that every run has.
    moments = [lambda _: True, lambda now: now.value > heard[0].value, lambda now: now.bound < heard[0].bound]
    for moment in [*moments, lambda now: now.value == now.bound]:
        with pytest.raises(ZeroDivisionError):
            asked.solve(engine, on_progress=lambda now, moment=moment: 1 / (not moment(now)))
    assert_no_solver_thread()


@each_engine
def test_ctrl_c_interrupts_and_leaves_the_handler(engine):
    outside = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        optimum(), proved(known("example.toml"), engine)  # so that no import is interrupted
        for delay in (0.02, 0.1, 0.3):
            key = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
            try:
                with pytest.raises(KeyboardInterrupt):
                    key.start()
                    ASKED.solve(engine, **ENDLESS)
            finally:
                key.cancel()
            assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
            assert_no_solver_thread()
        with pytest.raises(KeyboardInterrupt):  # a handler set from C would not show in getsignal
            signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, outside)


@pytest.mark.parametrize(
    "options",
    [{"time_limit": -1}, {"time_limit": float("nan")}, {"time_limit": "1"}, {"work": 0}, {"threads": 0}],
)
def test_bad_limits(options):
    with pytest.raises(kingsolve.BadInput, match=f"^{next(iter(options))}: "):
        ASKED.solve("search", **options)


def test_an_unknown_engine():
    with pytest.raises(kingsolve.BadInput, match=r"^engine: .*'cpsat'"):
        ASKED.solve("cp-sat")


def test_the_search_never_imports_or_tools():
    code = (
        "import sys, kingsolve;"
        "print(kingsolve.solve_round(sys.argv[1], engine='search', best=2).status, 'ortools' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, CASES / "example.toml"], text=True)
    assert printed.split() == ["optimal", "False"]
