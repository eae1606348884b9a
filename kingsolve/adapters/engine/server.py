"""The JSON-RPC server: it reads requests, runs them and answers. It does not depend on the game."""

import errno
import io
import os
import select
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO

from kingsolve.adapters.engine import messages
from kingsolve.adapters.engine.messages import Id, Message, Request, RpcError
from kingsolve.game import limits
from kingsolve.game.errors import BadInput
from kingsolve.game.text import unknown

CHECK_SECONDS = 0.5  # between two checks that the client is still there

Reply = Callable[[str | None], None]  # takes a request's one response, or None for a notification


@dataclass(frozen=True)
class Call:
    """A running request's means to send progress and to be cancelled."""

    progress: Callable[[Message], None]
    stop: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Method:
    """``run`` must have no side effects. A search runs in a worker thread, and must heed ``Call.stop``."""

    run: Callable[[Message, Call], object]
    is_search: bool = False


@dataclass(eq=False)
class _Search:
    id: Id
    stop: threading.Event
    run: Callable[[], None]
    future: Future[None] = field(default_factory=Future)


class Server:
    """Quick methods are answered in order, as they are read. Up to ``jobs`` searches run beside them."""

    def __init__(self, methods: Mapping[str, Method], sink: BinaryIO, jobs: int = 1) -> None:
        self._methods = {**methods, "cancel": Method(self._cancel)}
        self._sink = sink
        self._workers = ThreadPoolExecutor(jobs, "kingsolve-engine")
        self._cancelled_searches = ThreadPoolExecutor(1, "kingsolve-cancelled")
        self._searches: set[_Search] = set()
        self._changed = threading.Condition()
        self._writing = threading.Lock()
        self._write_error: OSError | None = None

    def serve(self, source: BinaryIO, check_client: Callable[[], None] = lambda: None) -> None:
        """Serve until the input ends and all is answered. Raises ``OSError`` if a write fails.

        ``check_client`` is called now and then after the input has ended, and may raise that error.
        """
        try:
            for line in messages.lines(source):
                self._handle_line(line)
                if self._write_error:
                    break
            with self._changed:
                while not self._changed.wait_for(
                    lambda: not self._searches or self._write_error, CHECK_SECONDS
                ):
                    check_client()
        finally:
            self._stop_all()
            self._workers.shutdown(cancel_futures=True)
            self._cancelled_searches.shutdown(cancel_futures=True)
        if self._write_error:
            raise self._write_error

    def _handle_line(self, line: bytes) -> None:
        try:
            data = messages.parse(line)
            if data == []:
                raise RpcError(messages.INVALID_REQUEST, "a batch must have at least one request")
            if isinstance(data, list) and len(data) > limits.BATCH:
                raise RpcError(
                    messages.INVALID_REQUEST, f"a batch may have at most {limits.BATCH:,} requests"
                )
        except RpcError as rpc_error:
            self._send(messages.failure(None, rpc_error))
            return
        if isinstance(data, list):
            batch = _Batch(len(data), self._send)
            for index, item in enumerate(data):
                self._handle(item, partial(batch.fill, index))
        else:
            self._handle(data, self._send)

    def _handle(self, data: object, reply: Reply) -> None:
        try:
            request = messages.read_request(data)
        except RpcError as rpc_error:
            reply(messages.failure(messages.id_of(data), rpc_error))
            return
        call = Call(lambda keys: self._send(messages.notification("progress", {"id": request.id, **keys})))
        if request.method not in self._methods or not self._methods[request.method].is_search:
            response = self._respond(request, call)
            reply(None if request.is_notification else response)
        elif request.is_notification:
            reply(None)  # nobody could read this search's answer, or cancel it
        else:
            self._start(request, call, reply)

    def _start(self, request: Request, call: Call, reply: Reply) -> None:
        def run() -> None:
            response = self._respond(request, call)
            # Before the reply, so that a client that has the answer can no longer cancel the search.
            with self._changed:
                self._searches.remove(search)
                self._changed.notify_all()
            reply(response)

        search = _Search(request.id, call.stop, run)
        with self._changed:
            self._searches.add(search)
        search.future = self._workers.submit(run)

    def _respond(self, request: Request, call: Call) -> str:
        try:
            if request.method not in self._methods:
                raise RpcError(messages.METHOD_NOT_FOUND, unknown(request.method, "a method", self._methods))
            if request.params and isinstance(request.params, list):
                raise BadInput("params: give them by name, in an object")
            result = self._methods[request.method].run(dict(request.params), call)
            return messages.success(request.id, result)
        except RpcError as rpc_error:
            return messages.failure(request.id, rpc_error)
        except BadInput as error:
            return messages.failure(request.id, messages.invalid_params(error))
        except Exception as error:
            with suppress(OSError):
                traceback.print_exc()
            cause = f"a fault in kingsolve: {type(error).__name__}: {error}"
            return messages.failure(request.id, RpcError(messages.INTERNAL_ERROR, cause))

    def _cancel(self, params: Message, call: Call) -> Message:
        if list(params) != ["id"] or not messages.is_id(params["id"]):
            raise BadInput("params: must have only id, the id of a request")
        with self._changed:
            found = [search for search in self._searches if search.id == params["id"]]
        for search in found:
            search.stop.set()
            if search.future.cancel():  # it was waiting, perhaps behind a search with no limit
                search.future = self._cancelled_searches.submit(search.run)
        return {"cancelled": bool(found)}

    def _stop_all(self) -> None:
        with self._changed:
            for search in self._searches:
                search.stop.set()
            self._changed.notify_all()

    def _send(self, text: str | None) -> None:
        with self._writing:
            if text is None or self._write_error:
                return
            try:
                self._sink.write(text.encode() + b"\n")
                self._sink.flush()
            except OSError as error:
                self._write_error = error
                self._stop_all()


class _Batch:
    """Gathers a batch's responses, from any thread, and sends them as one list when the last has come."""

    def __init__(self, size: int, send: Reply) -> None:
        self._responses: list[str | None] = [None] * size
        self._missing, self._send = size, send
        self._lock = threading.Lock()

    def fill(self, index: int, response: str | None) -> None:
        with self._lock:
            self._responses[index] = response
            self._missing -= 1
            if not self._missing and any(self._responses):
                self._send(f"[{','.join(filter(None, self._responses))}]")


def serve_standard_streams(methods: Mapping[str, Method], jobs: int) -> None:
    """Serve on standard input and output. Meanwhile all other code reads nothing, and prints to stderr."""
    with open(os.devnull, "rb") as null, open(os.dup(0), "rb") as source, open(os.dup(1), "wb") as sink:
        os.dup2(null.fileno(), 0)
        os.dup2(2, 1)
        try:
            client = _Client(source.fileno(), sink.fileno())
            Server(methods, sink, jobs).serve(io.BufferedReader(client), client.check)
        finally:
            with suppress(OSError):
                sys.stdout.flush()
            os.dup2(source.fileno(), 0)
            os.dup2(sink.fileno(), 1)


class _Client(io.RawIOBase):
    """The input, read in a way that notices when the output has lost its reader.

    A client that only closes the input still wants its answers. Windows cannot poll a pipe, so there only a
    failed write shows that the client has gone.
    """

    def __init__(self, source: int, sink: int) -> None:
        self._source, self._sink = source, sink

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while sys.platform != "win32" and not select.select([self._source], [], [], CHECK_SECONDS)[0]:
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
