"""Waiting for a solve: progress on a terminal, and Ctrl-C as a request to stop."""

import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from kingsolve.best_round.results import Progress

Answer = TypeVar("Answer")

_TICK = 0.1  # seconds between two drawings of the progress line


class Waiter:
    """Pass ``stop`` and ``on_progress`` to a solver, and call it through ``run``."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self.interrupted = False
        self._words = "solving"

    def on_progress(self, progress: Progress) -> None:
        self._words = f"best {progress.value}, bound {progress.bound}"

    def run(self, solve: Callable[[], Answer]) -> Answer:
        # A KeyboardInterrupt could land anywhere, and lose the best plan. A handler only asks for a stop.
        before = signal.signal(signal.SIGINT, self._interrupt)
        try:
            with ThreadPoolExecutor(1) as pool:
                future = pool.submit(solve)
                try:
                    self._watch(future)
                finally:
                    self.stop.set()
                return future.result()
        finally:
            signal.signal(signal.SIGINT, before)

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True
        self.stop.set()

    def _watch(self, future: Future[Any]) -> None:
        if not (sys.stderr and sys.stderr.isatty()):
            while not future.done():
                wait([future], _TICK)  # on Windows, Ctrl-C does not end a wait without a timeout
            return
        from tqdm import tqdm

        with tqdm(desc=self._words, bar_format="{desc} [{elapsed}]", leave=False) as line:
            while not wait([future], _TICK).done:
                line.set_description_str(self._words)
