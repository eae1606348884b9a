"""The command's one signal handler."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stop_on_interrupt(
    *signals: int, abort: bool = False, debounce: float = 1.0, then_ignore: bool = False
) -> Iterator[threading.Event]:
    """Yield an event that Ctrl-C sets, and hold ``KeyboardInterrupt`` back until the block ends.

    Args:
        signals: The signals to handle. By default SIGINT, unless it is ignored, as in a background job.
        abort: Raise ``KeyboardInterrupt`` at once instead.
        debounce: Seconds after a signal in which another is ignored, so that it cannot cut cleanup short.
        then_ignore: Ignore the signals after the block, where they would only add a traceback to the exit.
    """
    stop, last = threading.Event(), -math.inf

    def handle(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last >= debounce:
            last = time.monotonic()
            stop.set()
            if abort:
                raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        signals = ()
    elif not signals and signal.getsignal(signal.SIGINT) not in (signal.SIG_IGN, None):
        signals = (signal.SIGINT,)
    previous = {number: signal.signal(number, handle) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_IGN if then_ignore else handler)
    if last > -math.inf and not abort:
        raise KeyboardInterrupt
