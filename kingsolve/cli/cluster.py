"""A Dask cluster as an executor, for the commands that take ``--scheduler``."""

import itertools
import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from importlib import metadata
from typing import Any

import click

from kingsolve.bots.fingerprint import package_digest
from kingsolve.cli.output import warn
from kingsolve.game.errors import BadInput, needs_extra
from kingsolve.game.text import show

TIMEOUT = 10.0  # seconds to reach the scheduler, at first and after losing it


@contextmanager
def cluster_at(address: str) -> Iterator[Executor]:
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
        self._task_runner = _task_runner(metadata.version("kingsolve"))
        self._numbers = itertools.count()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        work = pickle.dumps(partial(fn, *args, **kwargs))
        task = pickle.dumps(partial(_run_checked, package_digest(), work))
        # Results are counted in order, so the earliest task, or its repeat, must be the next to run.
        future: Future[Any] = self._executor.submit(self._task_runner, task, priority=-next(self._numbers))
        return future


def _task_runner(version: str) -> Callable[[bytes], object]:
    """A nested function is pickled by value, so it can check the version on a worker without kingsolve."""

    def kingsolve(task: bytes) -> object:
        found = next((each.version for each in metadata.distributions(name="kingsolve")), "none")
        if found != version:
            raise ImportError(f"every worker needs kingsolve {version}, but one has {found}")
        try:
            run = pickle.loads(task)
        except (ImportError, AttributeError) as error:
            raise ImportError(f"a worker's kingsolve {version} differs from this one: {error}") from None
        return run()

    return kingsolve


def _run_checked(digest: str, work: bytes) -> object:
    if digest != package_digest():
        raise BadInput("on a worker: kingsolve's code differs; install the same kingsolve everywhere")
    return pickle.loads(work)()
