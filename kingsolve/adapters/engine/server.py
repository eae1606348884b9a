"""The JSON-RPC 2.0 server: it reads a message a line, runs it and answers. It does not depend on the game."""

import errno
import io
import json
import math
import os
import select
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO, NoReturn

from kingsolve.formats.errors import TOO_DEEP, TOO_LARGE, excess
from kingsolve.formats.read import MAX_BYTES, unique_keys
from kingsolve.game import limits
from kingsolve.game.errors import BadInput
from kingsolve.game.text import readable, show, unknown

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

Id = str | int | float | None
Message = dict[str, Any]


class RpcError(Exception):
    """An error response."""

    def __init__(self, code: int, message: str, data: Message | None = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": readable(message)} | ({"data": data} if data else {})


def invalid_params(error: BadInput, **data: object) -> RpcError:
    return RpcError(INVALID_PARAMS, str(error), {"faults": [f.to_dict() for f in error.faults], **data})


@dataclass(frozen=True)
class Request:
    method: str
    params: Message | list[Any]
    id: Id
    is_notification: bool  # it has no id, which is not the same as the id null


def lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. Of one that is too long only enough is kept for ``parse`` to tell."""
    while line := stream.readline(MAX_BYTES + 1):
        line = line.removesuffix(b"\n")
        too_long = len(line) > MAX_BYTES
        while too_long and (rest := stream.readline(MAX_BYTES)) and not rest.endswith(b"\n"):
            pass
        if too_long or line.strip():
            yield line


def parse(line: bytes) -> object:
    if len(line) > MAX_BYTES:
        raise RpcError(PARSE_ERROR, f"the line is longer than {MAX_BYTES >> 20} MiB")
    try:
        text = line.decode("utf-8-sig")  # some languages' writers open with a byte order mark
        return json.loads(text, object_pairs_hook=unique_keys, parse_float=_number, parse_constant=_not_json)
    except UnicodeDecodeError:
        raise RpcError(PARSE_ERROR, "the line is not UTF-8 text") from None
    except RecursionError:
        raise RpcError(INVALID_REQUEST, f"the line {TOO_DEEP}") from None
    except ValueError as error:
        if "; use sys." in str(error):  # Python's own limit on the digits of an int
            raise RpcError(INVALID_REQUEST, f"the line {TOO_LARGE}") from None
        raise RpcError(PARSE_ERROR, f"not valid JSON: {error}") from None


def is_id(value: object) -> bool:
    return value is None or type(value) in (str, int, float)


def id_of(data: object) -> Id:
    """The id to answer to, even if the request is otherwise invalid."""
    return data.get("id") if isinstance(data, dict) and is_id(data.get("id")) else None


def read_request(data: object) -> Request:
    if not isinstance(data, dict):
        raise RpcError(INVALID_REQUEST, f"a request must be an object, not {show(data)}")
    for key, fits, wanted in (
        ("jsonrpc", data.get("jsonrpc") == "2.0", '"2.0"'),
        ("method", isinstance(data.get("method"), str), "text"),
        ("params", isinstance(data.get("params", {}), dict | list), "an object or a list"),
        ("id", is_id(data.get("id")), "text, a number or null"),
    ):
        if not fits:
            found = f"not {show(data[key])}" if key in data else "and is missing"
            raise RpcError(INVALID_REQUEST, f"{key}: must be {wanted}, {found}")
    if fault := excess(data):
        raise RpcError(INVALID_REQUEST, f"{fault[0] or 'the request'}: {fault[1]}")
    return Request(data["method"], data.get("params", {}), data.get("id"), "id" not in data)


def _text(**members: object) -> str:
    """Only ASCII, so that the client's encoding and line-break rules do not matter."""
    return json.dumps({"jsonrpc": "2.0", **members}, separators=(",", ":"), allow_nan=False)


def _number(text: str) -> int | float:
    """JSON has one type of number, so 2.0 and 1e6 are integers."""
    if not math.isfinite(number := float(text)):
        raise RpcError(INVALID_REQUEST, f"the line {TOO_LARGE}")
    return int(number) if number.is_integer() and abs(number) < 10**limits.DIGITS else number


def _not_json(text: str) -> NoReturn:
    raise ValueError(f"{show(text)} is not a finite number")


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
            for line in lines(source):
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
            data = parse(line)
            if data == []:
                raise RpcError(INVALID_REQUEST, "a batch must have at least one request")
            if isinstance(data, list) and len(data) > limits.BATCH:
                raise RpcError(INVALID_REQUEST, f"a batch may have at most {limits.BATCH:,} requests")
        except RpcError as rpc_error:
            self._send(_text(id=None, error=rpc_error.error))
            return
        if isinstance(data, list):
            batch = _Batch(len(data), self._send)
            for index, item in enumerate(data):
                self._handle(item, partial(batch.fill, index))
        else:
            self._handle(data, self._send)

    def _handle(self, data: object, reply: Reply) -> None:
        try:
            request = read_request(data)
        except RpcError as rpc_error:
            reply(_text(id=id_of(data), error=rpc_error.error))
            return
        call = Call(lambda keys: self._send(_text(method="progress", params={"id": request.id, **keys})))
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
                raise RpcError(METHOD_NOT_FOUND, unknown(request.method, "a method", self._methods))
            if request.params and isinstance(request.params, list):
                raise BadInput("params: give them by name, in an object")
            result = self._methods[request.method].run(dict(request.params), call)
            return _text(id=request.id, result=result)
        except RpcError as rpc_error:
            return _text(id=request.id, error=rpc_error.error)
        except BadInput as error:
            return _text(id=request.id, error=invalid_params(error).error)
        except Exception as error:
            with suppress(OSError):
                traceback.print_exc()
            cause = f"a fault in kingsolve: {type(error).__name__}: {error}"
            return _text(id=request.id, error=RpcError(INTERNAL_ERROR, cause).error)

    def _cancel(self, params: Message, call: Call) -> Message:
        if list(params) != ["id"] or not is_id(params["id"]):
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
