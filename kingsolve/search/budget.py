"""When a solver has to stop: a time limit, a work limit, or a request from another thread."""

import math
import threading
import time


class Budget:
    """The clock starts when the budget is made."""

    def __init__(
        self, time_limit: float | None = None, work: int | None = None, stop: threading.Event | None = None
    ) -> None:
        self.started = time.monotonic()
        self.deadline = math.inf if time_limit is None else self.started + time_limit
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
