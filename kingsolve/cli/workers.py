"""Where a command's work runs: in the processes of ``--jobs``, or on the cluster of ``--scheduler``."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager

import click

MAX_JOBS = 256

_PATIENCE = 2.0  # seconds

jobs = click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Play N games at a time."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")


def pool_of(
    jobs: int, scheduler: str | None = None, check: Callable[[], object] | None = None
) -> AbstractContextManager[Executor | None]:
    """``check`` raises if another machine lacks something that the work needs."""
    if scheduler is None:
        return _processes(jobs)
    if jobs > 1:
        raise click.UsageError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
    from kingsolve.cli.cluster import cluster_at

    return cluster_at(scheduler, check)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor | None]:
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
