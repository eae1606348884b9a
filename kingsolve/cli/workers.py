"""Worker processes for the commands that take ``--jobs``."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

import click

MAX_JOBS = 256

_PATIENCE = 2.0  # seconds

jobs = click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Play N games at a time."
)


@contextmanager
def pool_of(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others, threads = set(active_children()), set(threading.enumerate())
    # Not forked: the threads of a solver or a progress bar would be copied in mid-step.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker)
    try:
        yield pool
    finally:
        workers = set(active_children()) - others
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:  # games that are still running no longer count
            worker.terminate()
        for thread in set(threading.enumerate()) - threads:  # or the pool's own races with Python's exit
            if not thread.daemon:
                thread.join(_PATIENCE)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
