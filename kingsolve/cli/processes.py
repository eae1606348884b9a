"""The processes of ``--jobs``, which leave Ctrl-C to the command and never outlive it."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from typing import Any, TypeVar

from kingsolve.cli import interrupts, streams

Answer = TypeVar("Answer")

_PATIENCE = 2.0  # seconds
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Answer], /, *args: Any, **kwargs: Any) -> Future[Answer]:
        with interrupts.kept_from_children():  # this is where the workers start
            return super().submit(fn, *args, **kwargs)


@contextmanager
def processes(jobs: int) -> Iterator[Executor]:
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    others, threads = set(active_children()), set(threading.enumerate())
    with interrupts.held():
        # Not forked: the threads of a solver or a progress bar would be copied in mid-step.
        pool = _Pool(jobs, get_context("spawn"), _start_worker)
    try:
        yield pool
    finally:
        with interrupts.held():
            workers = set(active_children()) - others
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in workers:  # games that are still running no longer count
                worker.terminate()
            for thread in set(threading.enumerate()) - threads:  # or the pool's own races with Python's exit
                if not thread.daemon:
                    thread.join(_PATIENCE)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    streams.prepare()
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A command that is killed cannot end its workers, which would wait for tasks for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
