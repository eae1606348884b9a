"""How promptly a solve ends at its time limit, and on Ctrl-C."""

import importlib
import os
import signal
import threading
import time
from statistics import median

import kingsolve
from kingsolve.best_round.solve import MAX_PLANS

from .markdown import print_table

LIMITS = (0.05, 0.1, 0.25, 0.5, 1.0)
KEY_PRESSES = (0.03, 0.2, 0.7)  # seconds into the solve
CTRL_C_TARGET = 0.2
SOLVERS = {
    "`search`": {"engine": "search"},
    "`cpsat`": {"engine": "cpsat"},
    "`cpsat`, help off": {"engine": "cpsat", "assist": False},
}


def keep_busy(state, **options):
    """Asking for many plans keeps even an easy position at work until it is stopped."""
    kingsolve.solve_round(state, best=MAX_PLANS, **options)


def overrun(state, limit, options):
    started = time.monotonic()
    keep_busy(state, time_limit=limit, **options)
    return time.monotonic() - started - limit


def ctrl_c_delay(state, after, options):
    """Counted from when the key was due, so a wait for the interpreter's lock is part of it."""
    key = threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT])
    due = time.monotonic() + after
    try:
        key.start()
        keep_busy(state, **options)
    except KeyboardInterrupt:
        return time.monotonic() - due
    finally:
        key.cancel()
    raise RuntimeError("the solve ended without a KeyboardInterrupt")


def _cells(delays, allowed):
    """From pairs of seconds and a position's name."""
    times, (worst, where) = [seconds for seconds, _ in delays], max(delays)
    within = f"{sum(seconds <= allowed for seconds in times)} of {len(times)}"
    return [*(f"{1000 * seconds:.0f}" for seconds in (allowed, median(times), worst)), where, within]


def print_overruns(paths):
    importlib.import_module("kingsolve.best_round.cpsat.solver")  # the first import is no part of any limit
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts out ignoring it
    columns = ["Target ms", "Median ms", "Worst ms", "Worst position", "Within the target"]
    rows = []
    for solver, options in SOLVERS.items():
        for limit in LIMITS:
            delays = [(overrun(kingsolve.load(path), limit, options), path.stem) for path in paths]
            rows.append([solver, limit, *_cells(delays, 0.1 * limit + 0.05)])
    print_table("Time past the limit", ["Engine", "Limit s", *columns], rows)
    rows = []
    for solver, options in SOLVERS.items():
        delays = [
            (ctrl_c_delay(kingsolve.load(path), after, options), path.stem)
            for path in paths
            for after in KEY_PRESSES
        ]
        rows.append([solver, *_cells(delays, CTRL_C_TARGET)])
    print_table("Time from Ctrl-C to `KeyboardInterrupt`", ["Engine", *columns], rows)
