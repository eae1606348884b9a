"""When a solver has to stop: a time limit, a work limit, or a request from another thread."""

import math
import threading
import time

from kingsolve.game.arguments import check_count
from kingsolve.game.errors import BadInput
from kingsolve.game.text import show

MAX_WORK = 10**15
MAX_THREADS = 256

_ENDLESS = 10**9  # seconds


class Budget:
    """The clock starts when the budget is made."""

    def __init__(
        self, time_limit: float | None = None, work: int | None = None, stop: threading.Event | None = None
    ) -> None:
        self.started = time.monotonic()
        if time_limit is not None and not (
            isinstance(time_limit, int | float) and not isinstance(time_limit, bool) and time_limit >= 0
        ):
            raise BadInput(f"time_limit: {show(time_limit)} is not a number of seconds from 0 up")
        if work is not None:
            check_count("work", work, MAX_WORK)
        if stop is not None and not hasattr(stop, "is_set"):
            raise BadInput(f"stop: {show(stop)} is not a threading.Event")
        self.deadline = math.inf if time_limit is None or time_limit > _ENDLESS else self.started + time_limit
        self.work = work
        self.stop = stop or threading.Event()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def spent(self) -> bool:
        return self.stop.is_set() or time.monotonic() >= self.deadline

    def excuse(self, seconds: float) -> None:
        """Leave time that was no part of the solve, such as a first import, out of the limit."""
        self.deadline += seconds
