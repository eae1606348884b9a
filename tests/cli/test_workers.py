import sys
from unittest import mock

import pytest

from kingsolve.cli import workers


@pytest.mark.parametrize(
    ("platform", "asked", "started"), [("win32", 64, 61), ("win32", 8, 8), ("linux", 64, 64)]
)
def test_jobs_keep_within_the_limit_of_windows(platform, asked, started):
    with (
        mock.patch.object(workers, "_Pool") as pool,
        mock.patch.object(sys, "platform", platform),
        workers.executor(asked),
    ):
        assert pool.call_args.args[0] == started
