"""When Ctrl-C takes effect."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TIDYING = 1.0  # seconds after a Ctrl-C in which another is ignored


class Watch:
    """A handler of SIGINT that lets the command tidy up when the key is pressed twice."""

    def __init__(self) -> None:
        self._last = -math.inf

    @property
    def was_interrupted(self) -> bool:
        return self._last > -math.inf

    def __call__(self, *_: object) -> None:
        if time.monotonic() - self._last > _TIDYING:
            self._last = time.monotonic()
            raise KeyboardInterrupt


@contextmanager
def watched(to_the_end: bool) -> Iterator[Watch]:
    """With ``to_the_end`` Ctrl-C is ignored afterwards, since it would only add a traceback to the exit."""
    watch = Watch()
    if not _can_handle():
        yield watch
        return
    before = signal.signal(signal.SIGINT, watch)
    try:
        yield watch
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN if to_the_end else before)


@contextmanager
def held() -> Iterator[None]:
    """A Ctrl-C waits for the end of the block."""
    if not _can_handle():
        yield
        return
    came = []
    before = signal.signal(signal.SIGINT, lambda *_: came.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if came:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def kept_from_children() -> Iterator[None]:
    """A process that is started in the block never gets Ctrl-C, not even while it loads."""
    with held():
        if not hasattr(signal, "pthread_sigmask"):  # Windows
            yield
            return
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _can_handle() -> bool:
    """A shell has its background jobs ignore Ctrl-C, and so it stays."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and signal.getsignal(signal.SIGINT) not in (signal.SIG_IGN, None)
