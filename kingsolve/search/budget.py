"""When a solver has to stop: a time limit, a work limit, or a request from another thread."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kingsolve.game.arguments import check_count, check_seconds
from kingsolve.game.errors import BadInput
from kingsolve.game.text import show

MAX_WORK = 10**15
MAX_THREADS = 256


class Budget:
    """The clock starts when the budget is made."""

    def __init__(
        self, time_limit: float | None = None, work: int | None = None, stop: threading.Event | None = None
    ) -> None:
        self.started = time.monotonic()
        seconds = math.inf if time_limit is None else check_seconds("time_limit", time_limit)
        self.deadline = self.started + seconds
        self.work = None if work is None else check_count("work", work, MAX_WORK)
        if stop is not None and not hasattr(stop, "is_set"):
            raise BadInput(f"stop: {show(stop)} is not a threading.Event")
        self.stop = stop or threading.Event()
        self._pausing = threading.Lock()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def spent(self) -> bool:
        return self.stop.is_set() or time.monotonic() >= self.deadline

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave time that is no part of the solve, such as a first import, out of the limit."""
        with self._pausing:
            left, self.deadline = self.deadline - time.monotonic(), math.inf
            try:
                yield
            finally:
                self.deadline = time.monotonic() + left
