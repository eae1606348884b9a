"""Where a command's work runs: in the processes of ``--jobs``, or on the cluster of ``--scheduler``."""

import itertools
import logging
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from multiprocessing import active_children, get_context, parent_process
from typing import Any

import click

from kingsolve.bots.fingerprint import package_digest
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import reopen_stderr, warn
from kingsolve.game.errors import BadInput, needs_extra
from kingsolve.game.text import show

_SHUTDOWN_SECONDS = 2.0
_MAX_JOBS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


@contextmanager
def executor(jobs: int, scheduler: str | None = None) -> Iterator[Executor | None]:
    """The executor that the options ask for, or None to work in this process."""
    if scheduler is not None and jobs > 1:
        raise click.UsageError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
    local = _processes(jobs) if jobs > 1 else nullcontext()
    try:
        with local if scheduler is None else _cluster_at(scheduler) as pool:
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


TIMEOUT = 10.0  # seconds to reach the scheduler, at first and after losing it


@contextmanager
def _cluster_at(address: str) -> Iterator[Executor]:
    with needs_extra("dask", "--scheduler"):
        import distributed

    # Leaving abandons tasks, which Dask logs with tracebacks. What matters arrives as an exception.
    for name in ("distributed", "tornado"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    client = _connect(address)
    try:
        threads = client.nthreads().values()
        if not threads:
            warn(f"Waiting for a worker to join {address}.")
        elif max(threads) > 1:
            warn("A worker's threads slow each other and timed bots; start workers with --nthreads 1.")
        yield _Cluster(client.get_executor(pure=False))
    except distributed.KilledWorker:
        raise BrokenExecutor from None
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running":
            raise click.ClickException(f"the connection to the scheduler at {address} was lost") from None
        if isinstance(error, ImportError):
            raise click.ClickException(str(error)) from None
        raise
    finally:
        client.close()  # the scheduler then forgets our tasks


def _connect(address: str) -> Any:
    import distributed
    from distributed.comm.addressing import get_address_host_port

    dask: Any = distributed  # much of it has no annotations
    try:
        host, port = get_address_host_port(address)
    except (ValueError, NotImplementedError):
        host, port = "", 0
    if not host or not 0 < port < 2**16:
        raise BadInput(f"--scheduler: {show(address)} is not an address such as tcp://127.0.0.1:8786")
    try:
        return dask.Client(address, timeout=TIMEOUT, set_as_default=False)
    except OSError:
        raise BadInput(f"--scheduler: no Dask scheduler answered at {address} in {TIMEOUT:g} s") from None
    except (ValueError, TypeError, RuntimeError) as error:  # such as TLS without its certificates
        raise BadInput(f"--scheduler: {address} cannot be used: {error}") from None


class _Cluster(Executor):
    def __init__(self, executor: Any) -> None:
        self._executor = executor
        self._task_runner = _task_runner(package_digest())
        self._numbers = itertools.count()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        task = pickle.dumps(partial(fn, *args, **kwargs))
        # Results are counted in order, so the earliest task, or its repeat, must be the next to run.
        future: Future[Any] = self._executor.submit(self._task_runner, task, priority=-next(self._numbers))
        return future


def _task_runner(digest: str) -> Callable[[bytes], object]:
    """A nested function is pickled by value, so it can report a worker that lacks this kingsolve."""

    def kingsolve(task: bytes) -> object:
        try:
            found = import_module("kingsolve.bots.fingerprint").package_digest()
        except (ImportError, AttributeError) as error:
            raise ImportError(f"a worker lacks this kingsolve: {error}") from None
        if found != digest:
            raise ImportError("on a worker: kingsolve's code differs; install the same kingsolve everywhere")
        return pickle.loads(task)()

    return kingsolve
