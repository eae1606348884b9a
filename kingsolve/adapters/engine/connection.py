"""The engine's input, read in a way that notices when the client has gone."""

import errno
import io
import os
import select
import sys
from typing import Any

from kingsolve.adapters.engine.server import CHECK_SECONDS


class Connection(io.RawIOBase):
    """A client has gone once the output has no reader. One that only closes the input still wants answers.

    Windows cannot poll a pipe, so there only a failed write tells.
    """

    def __init__(self, source: int, sink: int) -> None:
        self._source, self._sink = source, sink

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if sys.platform != "win32":
            while not select.select([self._source], [], [], CHECK_SECONDS)[0]:
                self.check()
        data = os.read(self._source, len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def check(self) -> None:
        """Raise ``BrokenPipeError`` if the client has gone."""
        if sys.platform != "win32":
            poll = select.poll()
            poll.register(self._sink, select.POLLHUP)
            if any(events & (select.POLLERR | select.POLLHUP) for _, events in poll.poll(0)):
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))
