"""Where a command's work runs: in the processes of ``--jobs``, or on the cluster of ``--scheduler``."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext

import click

MAX_JOBS = 256

jobs = click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Work in N processes."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")


@contextmanager
def pool_of(jobs: int, scheduler: str | None = None) -> Iterator[Executor | None]:
    try:
        with _pool(jobs, scheduler) as pool:
            yield pool
    except BrokenExecutor:
        raise click.ClickException("a worker process ended before its work was done") from None


def _pool(jobs: int, scheduler: str | None) -> AbstractContextManager[Executor | None]:
    if scheduler is None and jobs == 1:
        return nullcontext()
    if scheduler is None:
        from kingsolve.cli.processes import processes

        return processes(jobs)
    if jobs > 1:
        raise click.UsageError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
    from kingsolve.cli.commands.cluster import cluster_at

    return cluster_at(scheduler)
