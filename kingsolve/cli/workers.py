"""Where a command's work runs: in the processes of ``--jobs``, or on the cluster of ``--scheduler``."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from multiprocessing import active_children, get_context, parent_process
from typing import Any

import click

from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import reopen_stderr

_SHUTDOWN_SECONDS = 2.0
_MAX_JOBS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


@contextmanager
def executor(jobs: int, scheduler: str | None = None) -> Iterator[Executor | None]:
    """The executor that the options ask for, or None to work in this process."""
    from kingsolve.cli.cluster import cluster_at

    if scheduler is not None and jobs > 1:
        raise click.UsageError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
    local = _processes(jobs) if jobs > 1 else nullcontext()
    try:
        with local if scheduler is None else cluster_at(scheduler) as pool:
            yield pool
    except BrokenExecutor:
        raise click.ClickException("a worker process ended before its work was done") from None


class _Pool(ProcessPoolExecutor):
    def submit(self, /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Workers start here. They inherit a blocked SIGINT, so Ctrl-C cannot reach them while they load."""
        with stop_on_interrupt(), ExitStack() as stack:
            if sys.platform != "win32":
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            return super().submit(*args, **kwargs)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    jobs = min(jobs, _MAX_JOBS_ON_WINDOWS) if sys.platform == "win32" else jobs
    other_children, other_threads = set(active_children()), set(threading.enumerate())
    with stop_on_interrupt():  # spawn, since fork would copy a solver's or a progress bar's threads mid-step
        pool = _Pool(jobs, get_context("spawn"), _start_worker)
    try:
        yield pool
    finally:
        with stop_on_interrupt():
            pool.shutdown(wait=False, cancel_futures=True)  # wait=True can hang on a half-written result
            for worker in set(active_children()) - other_children:
                worker.terminate()
            for thread in set(threading.enumerate()) - other_threads:  # or they race with Python's exit
                if not thread.daemon:
                    thread.join(_SHUTDOWN_SECONDS)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reopen_stderr()
    os.dup2(sys.stderr.fileno(), 1)  # what a bot prints must stay out of the answer
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A command that is killed cannot end its workers, which would wait for tasks for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
