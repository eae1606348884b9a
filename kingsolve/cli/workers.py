"""Where a command's work runs: in the processes of ``--jobs``, or on the cluster of ``--scheduler``."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext

import click

MAX_JOBS = 256

jobs = click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Play N games at a time."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")


def pool_of(
    jobs: int, scheduler: str | None = None, check: Callable[[], object] | None = None
) -> AbstractContextManager[Executor | None]:
    """``check`` raises if another machine lacks something that the work needs."""
    if scheduler is None and jobs == 1:
        return nullcontext()
    if scheduler is None:
        from kingsolve.cli.processes import processes

        return processes(jobs)
    if jobs > 1:
        raise click.UsageError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
    from kingsolve.cli.cluster import cluster_at

    return cluster_at(scheduler, check)
